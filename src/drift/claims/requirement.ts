import { javaVersion } from "../../project/manifests/compiled.ts";
import { only } from "../../system/collections.ts";
import { matchesIn } from "../../text/matches.ts";
import { folderOf, foldersAbove } from "../../text/paths.ts";
import type { Claim, ClaimKind } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Region } from "../formats/format.ts";
import type { Edit } from "../history/timeline.ts";
import type { Mention, RequirementReference } from "../reference.ts";
import { compareVersions, lowestAllowed } from "../versions.ts";
import { changeIn, type Declarations, declarationsOf, isOwnManifest, manifestsNow } from "./manifests.ts";
import { isForContributors } from "./relevance.ts";

/** What docs call each runtime that a manifest can require. */
const RUNTIMES: Record<string, string[]> = {
  node: ["Node.js", "NodeJS", "Node"],
  python: ["Python"],
  go: ["Golang", "Go"],
  rust: ["Rust", "rustc", "MSRV"],
  ruby: ["Ruby"],
  php: ["PHP"],
  java: ["Java", "JDK"],
  swift: ["Swift"],
  cmake: ["CMake"],
  npm: ["npm"],
  pnpm: ["pnpm"],
  yarn: ["Yarn"],
  bun: ["Bun"],
};
const RUNTIME_NAMED = new Map(
  Object.entries(RUNTIMES).flatMap(([runtime, names]) => names.map((name) => [name.toLowerCase(), runtime])),
);

/** A runtime, then what may stand between (the end of a link, marks, a few words), then a version. */
const VERSIONED = new RegExp(
  String.raw`(?<![\w./-])(${[...RUNTIME_NAMED.keys()].join("|").replaceAll(".", "\\.")})(?:\](?:\([^)]*\)|\[\w*\])?| <[^>]*>\x60_+)?((?:[\s*_\x60():|]|versions?|is|currently|of|at least){1,8}(?:>=?|≥|\^)?[ \x60]?v?)(\d+(?:\.\d+){0,2})(?!\d|\.\d|[a-wyz])`,
  "gi",
);
const OR_LATER = /^(?:\.x)?[\s*_`)\]]*(?:\+|(?:\(?LTS\)? )?\(?(?:or|and) (?:later|newer|higher|above|greater|up)\b)/i;
const NEEDS =
  /\b(?:requires?|required|requirements?|needs?|prerequisites?|minimum|at least|must have|supports?|works (?:on|with)|runs on|compatible with|MSRV)\b/i;
const LISTS_REQUIREMENTS =
  /requirement|prerequisite|dependencies|install|set ?up|getting started|stack|compatib|supported|building|environment/i;
/** It says what builds the docs, and not what their reader needs. */
const OF_A_SITE = /(?:^|\/)(?:docs?|documentation|www|(?:web|docs?-?)?site)\//;
const TELLS_OF_A_RELEASE = /migrat|upgrad/i;
const TELLS_OF_SETUP = /readme|install|started|quick|set-?up|requirement|^(?:docs?\/)?index\./i;
/** The sentence is about one case, a feature's own needs, or the past. */
const IS_CONDITIONAL =
  /\b(?:if|when|unless|since|before|prior|until|older|introduced|added|dropp?\w*|no longer|last|previous\w*|legacy|branch|only|example|e\.g)\b|^\W*(?:on|for|in|with|using|as of|starting)\b/i;
const IS_A_FEATURE =
  /\b(?:option|feature|flag|function|method|rule|syntax|setting|mode|api|extra|which|that)\b|\bv?\d+\.(?:x|\d)/i;

const lowestIn = (declared: Declarations | null | undefined, runtime: string) =>
  lowestAllowed(declared?.ranges[runtime] ?? "");

/** To the precision of the shorter, so that "Node 18" agrees with 18.18. */
function compareAsWritten({ text, runtime }: RequirementReference, required: string): number {
  const written = (runtime === "java" && javaVersion(text)) || text;
  return compareVersions(written, cutTo(required, written));
}

const cutTo = (version: string, model: string) => version.split(".", model.split(".").length).join(".");

export const requirementClaim: ClaimKind<RequirementReference> = {
  read: readRequirements,

  async holds(codebase, claim) {
    const manifest = await requirementFor(codebase, claim);
    return !!manifest && compareAsWritten(claim.reference, manifest.lowest) >= 0;
  },

  async touchedBy(codebase, edit) {
    const change = await changeIn(codebase, edit);
    const isChanged = (runtime: string) =>
      change?.after && lowestIn(change.before, runtime) !== lowestIn(change.after, runtime);
    return Object.entries(RUNTIMES).flatMap(([runtime, names]) => (isChanged(runtime) ? names : []));
  },

  async explain(codebase, claim) {
    const { runtime } = claim.reference;
    const manifest = await requirementFor(codebase, claim);
    // To ask for more than the manifest does misleads nobody.
    if (!manifest || compareAsWritten(claim.reference, manifest.lowest) >= 0) return null;
    if (TELLS_OF_A_RELEASE.test(claim.page.path ?? "")) return null;
    const edit = await raiseAbove(codebase, manifest.path, claim.reference);
    if (!edit) return null;
    return {
      kind: "requirement",
      name: runtime,
      change: "changed",
      commit: edit.commit,
      file: manifest.path,
      successor: null,
      value: manifest.lowest,
      doubt: await doubtAbout(codebase, claim, edit),
    };
  },
};

function readRequirements(page: string, region: Region, heading: string): Mention<RequirementReference>[] {
  if (region.kind === "code" || region.kind === "heading") return [];
  const text = page.slice(region.start, region.end);
  return matchesIn(text, VERSIONED).flatMap(({ 0: whole, 1: name = "", 2: between = "", 3: version = "", index }) => {
    const end = index + whole.length;
    const before = text
      .slice(0, index)
      .split(/[.!?;]\s/)
      .at(-1) as string;
    const after = text.slice(end).split(/[.!?;]\s/, 1)[0] as string;
    const isLowest = OR_LATER.test(after) || /[>≥^]|least/.test(between);
    const isNeeded = NEEDS.test(before + name) || /^[^,]{0,30}\b(?:required|needed|installed)\b/.test(after);
    const isListed =
      before.length < 40 && (LISTS_REQUIREMENTS.test(heading) || (isLowest && /^\W*$|:\W*$/.test(before)));
    if (name === "go" || !(isNeeded || isListed) || IS_CONDITIONAL.test(before)) return [];
    const isStated =
      !IS_A_FEATURE.test(before) &&
      !/\b(?:if|when|only|unless)\b/.test(after) &&
      (isLowest || !/\bsupport/i.test(before) || /^(?:,|\s*(?:[-–]|to|through))/.test(after));
    const runtime = RUNTIME_NAMED.get(name.toLowerCase()) as string;
    return {
      reference: { kind: "requirement", text: version, runtime, isStated },
      offset: region.start + end - version.length,
    };
  });
}

async function requirementsNow(codebase: Codebase, runtime: string) {
  return (await manifestsNow(codebase)).flatMap(({ path, declared }) => {
    const lowest = lowestIn(declared, runtime);
    return lowest ? [{ path, lowest }] : [];
  });
}

/** That of the nearest manifest above the page or, where none has one, the one on which all the project's packages agree. */
async function requirementFor(codebase: Codebase, { reference, page }: Claim<RequirementReference>) {
  const all = await requirementsNow(codebase, reference.runtime);
  const [nearest] = foldersAbove(page.path ?? "").flatMap((folder) =>
    all.filter(({ path }) => folderOf(path) === folder && !OF_A_SITE.test(path)),
  );
  const own = all.filter(({ path }) => isOwnManifest(path) && !OF_A_SITE.test(path));
  return nearest ?? (only([...new Set(own.map(({ lowest }) => lowest))]) ? own[0] : undefined);
}

/** A requirement only ever rises, near enough, so the edit is found by halving a manifest's long history. */
async function raiseAbove(codebase: Codebase, path: string, reference: RequirementReference): Promise<Edit | null> {
  const allows = async ({ id }: { id: string }) => {
    const lowest = lowestIn(await declarationsOf(codebase, { path, id }), reference.runtime);
    return !lowest || compareAsWritten(reference, lowest) >= 0;
  };
  const edits = codebase.timeline.editsTo(path).filter(({ before, after }) => before && after);
  let [low, high] = [0, edits.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const { before } = edits[middle] as Edit;
    if (before && (await allows(before))) high = middle;
    else low = middle + 1;
  }
  const edit = edits[low];
  return !edit || (edit.after && !(await allows(edit.after)))
    ? (edit ?? null)
    : codebase.timeline.lastLoss(path, allows);
}

async function doubtAbout(codebase: Codebase, claim: Claim<RequirementReference>, { path, before }: Edit) {
  const { runtime, isStated } = claim.reference;
  const contents = await claim.page.contents();
  const [heading] = contents.headingsAbove(claim.offset);
  // Deep in a reference, "Requires Python 3.8" is said of the feature that is being described.
  const isAboutSetup = isForContributors(claim) || TELLS_OF_SETUP.test(claim.page.path ?? "");
  const isUnderRequirements = !!heading && heading.label.length < 40 && LISTS_REQUIREMENTS.test(heading.label);
  if (!isStated || !(isAboutSetup || isUnderRequirements)) {
    return "the sentence may not be about the whole project";
  }
  const now = await requirementFor(codebase, claim);
  const givesTodays = claim.page.mentions.some(
    ({ reference: other }) =>
      other.kind === "requirement" && other.runtime === runtime && !!now && compareAsWritten(other, now.lowest) === 0,
  );
  if (givesTodays) return "the page gives today's requirement too, so this may be another";
  const earlier = before && lowestIn(await declarationsOf(codebase, { path, id: before.id }), runtime);
  if (earlier && compareAsWritten(claim.reference, earlier) > 0 && !isUnderRequirements) {
    return `${path} asked for less than that at the time, so it may be what one feature needs`;
  }
  const others = (await requirementsNow(codebase, runtime)).filter((other) => isOwnManifest(other.path));
  const laxer = others.find(({ lowest }) => compareAsWritten(claim.reference, lowest) >= 0);
  const isOfWorkspace = runtime === "node" && folderOf(path) === "" && !isForContributors(claim);
  return laxer && isOfWorkspace ? `${laxer.path} still allows it` : undefined;
}
