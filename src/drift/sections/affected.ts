import { squeeze } from "../../findings/citation.ts";
import { isRegular } from "../../git/tree.ts";
import { roleOf } from "../../project/file-roles.ts";
import { groupBy, mapLimited, remember, unique } from "../../system/collections.ts";
import { hasWord } from "../../text/names.ts";
import type { Codebase } from "../codebase.ts";
import { ABSENT } from "../specs/fingerprint.ts";
import { type CodeChange, changesBetween, type Versions } from "./changes.ts";
import { Ranker, scoreOf, type Tie } from "./rank.ts";
import type { Section } from "./section.ts";
import { subjectsOf } from "./subjects.ts";
import { dateSections, revisionsSince, versionAt } from "./written.ts";

/** Below this score, a section and a change share only everyday words. */
const WEAKEST_TIE = 0.5;
/** A change, or a file with all its changes, claims no more sections than these, and none far behind its best. */
const MOST_PER_CHANGE = 14;
const MOST_PER_FILE = 14;
const SHARE_OF_BEST = 0.5;
const MOST_CHANGES = 6;
const MOST_SUBJECTS = 2;
/** Whoever edited a section along with the code has probably read it, and config is seldom what prose is about. */
const DISCOUNTS = { edited: 0.6, config: 0.7 };
const MOST_EDITS_READ = 60;

/** A section whose code has changed. */
export interface Affected {
  section: Section;
  /** The closest first. */
  changes: CodeChange[];
  /** The commit that the code is compared with: where the range starts, or else the one that wrote the section. */
  base: string;
  /** The range changed the section too. */
  isEdited: boolean;
  score: number;
}

/** The likeliest to be wrong comes first. With a range, by what it changed; otherwise by all since each was written. */
export async function findAffected(codebase: Codebase, sections: Section[]): Promise<Affected[]> {
  if (sections.length === 0) return [];
  const { since } = codebase;
  const found = await (since ? inRange(codebase, sections, since.fork) : sinceWritten(codebase, sections));
  return found.sort((a, b) => b.score - a.score);
}

function affectedBy(section: Section, all: Tie[], base: string, isEdited: boolean): Affected {
  const sorted = all.toSorted((a, b) => b.score - a.score);
  const ties = sorted.filter(({ score }) => score >= SHARE_OF_BEST * (sorted[0]?.score ?? 0)).slice(0, MOST_CHANGES);
  const changes = ties.map(({ change }) => change);
  const isConfig = changes.every(({ path }) => roleOf(path) === "config");
  const score = scoreOf(section, ties) * (isEdited ? DISCOUNTS.edited : 1) * (isConfig ? DISCOUNTS.config : 1);
  return { section, changes, base, isEdited, score };
}

/** A range starts from its diff: each change looks for the sections that speak of it. */
async function inRange(codebase: Codebase, sections: Section[], base: string): Promise<Affected[]> {
  const changes = await changesSince(codebase, base);
  const ranker = new Ranker(sections, changes);
  const ties = new Map<Section, Tie[]>();
  for (const change of changes) {
    const closest = ranker.tiesOf(change, MOST_PER_CHANGE, WEAKEST_TIE);
    const least = SHARE_OF_BEST * (closest[0]?.[1].score ?? 0);
    for (const [section, tie] of closest) if (tie.score >= least) remember(ties, section, () => []).push(tie);
  }
  const found = await mapLimited([...ties], 8, async ([section, own]) => {
    const then = await versionAt(codebase, section.page, base);
    const isEdited = !then || !squeeze(await codebase.facts.text(then.id)).includes(squeeze(section.text));
    return affectedBy(section, own, base, isEdited);
  });
  const byFile = groupBy(
    found.sort((a, b) => b.score - a.score),
    ({ changes }) => changes[0]?.path,
  );
  return [...byFile.values()].flatMap((own) => own.slice(0, MOST_PER_FILE));
}

/** What the product's code and config have had changed since a commit. */
export function changesSince(codebase: Codebase, base: string): Promise<CodeChange[]> {
  return codebase.once(["code changes", base], async () => {
    const changed = await mapLimited(await filesChanged(codebase, base), 4, (one) => changesBetween(codebase, one));
    return withoutMoves(changed.flat());
  });
}

async function filesChanged({ history, names }: Codebase, base: string): Promise<Versions[]> {
  const diffs = (await history.diffs.between(base, history.tip)).filter(({ path }) => names.isProduct(path));
  const mayHaveRenames = diffs.some(({ before }) => !before) && diffs.some(({ after }) => !after);
  const renames = mayHaveRenames ? await history.diffs.renames(base, history.tip) : [];
  return diffs.flatMap(({ path, after, ...diff }) => {
    if (renames.some(({ from }) => from === path)) return [];
    const { from, before } = renames.find((rename) => rename.path === path) ?? { ...diff, from: path };
    return {
      before: isRegular(before) ? { path: from, id: before.id } : null,
      after: isRegular(after) ? { path, id: after.id } : null,
    };
  });
}

/** A definition that went to another file as it was does what it did. */
function withoutMoves(changes: CodeChange[]): CodeChange[] {
  const known = new Set(changes.map(({ fingerprints }) => `${fingerprints.before} ${fingerprints.after}`));
  return changes.filter(
    ({ fingerprints: { before, after } }) => !([before, after].includes(ABSENT) && known.has(`${after} ${before}`)),
  );
}

/** All of history has changed nearly everything, so here each section looks for its own files first. */
async function sinceWritten(codebase: Codebase, sections: Section[]): Promise<Affected[]> {
  const ranker = new Ranker(sections);
  const found = await mapLimited([...groupBy(sections, ({ page }) => page)], 4, async ([page, own]) => {
    const affected: Affected[] = [];
    for (const [section, written] of await dateSections(codebase, page, own)) {
      const ties: Tie[] = [];
      for (const { file, through } of (await subjectsOf(codebase, section)).slice(0, MOST_SUBJECTS)) {
        const before = await versionAt(codebase, file, written);
        const changes = before ? await changesBetween(codebase, { before, after: file }) : [];
        const isNamed = ({ definition }: CodeChange) =>
          !!definition && through.some((name) => hasWord(name, definition.replace(/.*\./, "")));
        const all = changes.map((change) => ranker.tie(section, change));
        ties.push(...all.filter(({ score, change }) => score >= WEAKEST_TIE || isNamed(change)));
      }
      if (ties.length > 0) affected.push(affectedBy(section, ties, written, false));
    }
    return affected;
  });
  return found.flat();
}

/** The commits that made these changes, newest first. */
export async function commitsOf(codebase: Codebase, { changes, base }: Affected): Promise<string[]> {
  const made = await mapLimited([...groupBy(changes, ({ path }) => path)], 1, async ([path, own]) => {
    const revisions = (await revisionsSince(codebase, path, base)).slice(0, MOST_EDITS_READ);
    const samples = own.flatMap((change) => change.samples);
    if (revisions.length === 1 || samples.length === 0) return revisions;
    const touches = await mapLimited(revisions, 8, async (revision) => {
      const [before, after] = await revision.texts();
      return samples.some((line) => before.includes(line) !== after.includes(line));
    });
    return revisions.filter((_, index) => touches[index]);
  });
  const newestFirst = made.flat().sort((a, b) => a.age - b.age);
  return unique(newestFirst.map(({ commit }) => commit));
}
