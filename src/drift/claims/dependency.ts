import { only } from "../../system/collections.ts";
import { hasWord } from "../../text/names.ts";
import { baseName, folderOf, isUnder } from "../../text/paths.ts";
import type { Claim, ClaimKind, Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import { readPackages } from "../reading/packages.ts";
import type { DependencyReference } from "../reference.ts";
import {
  changeIn,
  type Declarations,
  declarationsOf,
  droppedBy,
  isOwnManifest,
  isReadme,
  lastDrop,
  type ManifestChange,
  manifestsNow,
  wordsOfPackage,
} from "./manifests.ts";
import { isForContributors } from "./relevance.ts";

type DependencyClaim = Claim<DependencyReference>;
type Explain = (codebase: Codebase, claim: DependencyClaim) => Promise<Drift | null>;

/** pip and Cargo take hyphens, underscores and case alike. */
const normal = (name: string) => name.toLowerCase().replaceAll("_", "-");
const among = (names: (string | null)[], name: string) =>
  names.some((other) => other !== null && normal(other) === normal(name));
const namesIn = ({ name, dependencies, extras }: Declarations) => [...(name ? [name] : []), ...dependencies, ...extras];

export const dependencyClaim: ClaimKind<DependencyReference> = {
  read: readPackages,

  // A text may well name another project's package, so only an extra has to resolve.
  holds: async (codebase, { reference: { text, role } }) =>
    role !== "extra" || (await declaredNow(codebase)).has(normal(text)),

  touchedBy: (codebase, edit) => droppedBy(codebase, edit, namesIn),

  explain: (codebase, claim) => EXPLAIN[claim.reference.role](codebase, claim),
};

/** Every package, dependency and extra that any manifest has now. */
function declaredNow(codebase: Codebase): Promise<Set<string>> {
  return codebase.once(["declared"], async () => {
    const manifests = await manifestsNow(codebase);
    return new Set(manifests.flatMap(({ declared }) => (declared ? namesIn(declared) : [])).map(normal));
  });
}

function lost({ edit }: ManifestChange, name: string, heir: string | null | undefined, doubt?: string): Drift {
  const successor = heir ? { text: heir, certain: false } : null;
  return {
    kind: "dependency",
    name,
    change: successor ? "renamed" : "removed",
    commit: edit.commit,
    file: edit.path,
    successor,
    doubt,
  };
}

/** A manifest that cannot be parsed now may still have the name. */
async function isUnreadable(codebase: Codebase, { edit }: ManifestChange): Promise<boolean> {
  return (await manifestsNow(codebase)).some(({ path, declared }) => path === edit.path && !declared);
}

/** The index knows words, and a package's name may have several. */
async function isSpelled({ names, sources }: Codebase, name: string): Promise<boolean> {
  const lists = await Promise.all(wordsOfPackage(name).map((word) => names.holders(word)));
  for (const file of lists.sort((a, b) => a.length - b.length)[0] ?? []) {
    if (hasWord(await sources.code(file), name)) return true;
  }
  return false;
}

const explainDependency: Explain = async (codebase, claim) => {
  const { text, isStated } = claim.reference;
  const name = text.toLowerCase();
  const known = await declaredNow(codebase);
  if (known.has(normal(name))) return null;
  const drop = await lastDrop(codebase, name, ({ dependencies }) => among(dependencies, name));
  if (!drop) return explainPackage(codebase, claim);
  // It may come with another package now, be vendored, or be run from a workflow.
  if ((await isSpelled(codebase, name)) || (await isUnreadable(codebase, drop))) return null;
  const kin = [...known].find((other) => hasWord(other, name));
  const home = codebase.layout.packageOf(claim.page.path);
  const isAboutIt =
    (drop.edit.after ? isUnder(home, drop.edit.path) : isUnder(folderOf(drop.edit.path), claim.page.path ?? "")) ||
    folderOf(drop.edit.path) === "";
  if (kin) return lost(drop, name, null, `the project still has ${kin}`);
  if (!isAboutIt) return lost(drop, name, null, "it was another package's dependency");
  return lost(drop, name, null, isStated ? undefined : "the page may not mean it as the project's own dependency");
};

const explainPackage: Explain = async (codebase, { reference: { text, role, isStated } }) => {
  if ((await declaredNow(codebase)).has(normal(text))) return null;
  const drop = await lastDrop(codebase, text, ({ name }) => among([name], text));
  if (!drop || (await isUnreadable(codebase, drop))) return null;
  const heir = (await manifestsNow(codebase)).find(({ path }) => path === drop.edit.path)?.declared?.name;
  // The root of a new workspace takes another name, and a name that is computed is not read.
  if (drop.after && (!heir || /\b(?:root|monorepo|workspace)\b/.test(heir))) return null;
  if (role === "package" && isStated) return lost(drop, text, heir);
  if (!heir) return lost(drop, text, null, "it may be published from somewhere else now");
  // A project goes on being called by its old name, which only a command or a scope makes a package's.
  const isPackageName = role === "package" || text.startsWith("@");
  return isPackageName
    ? lost(drop, text, heir, (await isSpelled(codebase, text)) ? "the code still has the old name" : undefined)
    : null;
};

const explainExtra: Explain = async (codebase, claim) => {
  const { text, owner } = claim.reference;
  const own = (await manifestsNow(codebase)).filter(({ path }) => isOwnManifest(path));
  const named = owner ? own.filter(({ declared }) => among([declared?.name ?? null], owner)) : own;
  const folders = new Set(named.map(({ path }) => folderOf(path)));
  const meant = own.filter(({ path }) => folders.has(folderOf(path)));
  if (meant.length === 0 || meant.some(({ declared }) => !declared || among(declared.extras, text))) return null;
  const drop = await lastDrop(
    codebase,
    text,
    ({ name, extras }) => among(extras, text) && (!owner || among([name], owner)),
  );
  // An extra that moved into code, or into a file that a manifest points to, is still there.
  if (!drop?.after || (await isComputed(codebase, meant))) return null;
  const { before, after } = drop;
  const added = only(after.extras.filter((extra) => !before.extras.includes(extra)));
  const isSwap = before.extras.filter((extra) => !after.extras.includes(extra)).length === 1;
  const heir =
    isSwap &&
    added &&
    normal(added).startsWith(normal(text).slice(0, 3)) &&
    (await declaredNow(codebase)).has(normal(added))
      ? added
      : null;
  const isOurs = owner || isForContributors(claim) || isReadme(claim.page.path);
  return lost(drop, text, heir, isOurs ? undefined : "the page may mean the reader's own project");
};

async function isComputed({ facts }: Codebase, manifests: { id: string }[]): Promise<boolean> {
  const texts = await Promise.all(manifests.map(({ id }) => facts.text(id)));
  return texts.some((text) => /dynamic *= *\[[^\]]*optional-dependencies|extras_require *= *[\w.]+\(/.test(text));
}

/** Go finds a package by its module's path, which changes with each major version. */
const explainModule: Explain = async (codebase, claim) => {
  const { text } = claim.reference;
  if ([...(await declaredNow(codebase))].some((name) => isUnder(name, normal(text)))) return null;
  const isInModule = (name: string | null | undefined) =>
    !!name && isUnder(name, text) && !/^\/v\d+\b/.test(text.slice(name.length));
  for (const { path, declared } of await manifestsNow(codebase)) {
    const current = baseName(path) === "go.mod" && isOwnManifest(path) && declared?.name;
    // Another project's path shares at most the host.
    const [, ...parts] = current ? current.split("/") : [];
    if (!parts.some((part) => text.split("/").includes(part))) continue;
    const edit = await codebase.timeline.lastLoss(path, async ({ id }) =>
      isInModule((await declarationsOf(codebase, { path, id }))?.name),
    );
    const old = edit && (await changeIn(codebase, edit))?.before.name;
    if (!edit || !old) continue;
    const inner = text.slice(old.length);
    const stands = inner === "" || codebase.layout.has(`${folderOf(path)}${inner}`.replace(/^\//, ""));
    const successor = { text: current + inner, certain: stands };
    return { kind: "dependency", name: old, change: "renamed", commit: edit.commit, file: path, successor };
  }
  return null;
};

const EXPLAIN: Record<DependencyReference["role"], Explain> = {
  dependency: explainDependency,
  package: explainPackage,
  extra: explainExtra,
  module: explainModule,
};
