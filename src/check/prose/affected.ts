import type { Codebase } from "../../drift/codebase.ts";
import { type Affected, commitsOf, findAffected } from "../../drift/sections/affected.ts";
import type { CodeChange } from "../../drift/sections/changes.ts";
import type { Section } from "../../drift/sections/section.ts";
import { subjectsOf } from "../../drift/sections/subjects.ts";
import { ABSENT } from "../../drift/specs/fingerprint.ts";
import { openRepository } from "../../git/repository.ts";
import { namedPaths, type View, withView } from "../../git/view.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { isUnder } from "../../text/paths.ts";
import type { AboutOptions, AffectedOptions } from "./options.ts";
import type { AboutResult, AffectedResult, AffectedSection, SectionRow } from "./result.ts";
import { readScope, sectionsIn, sectionsToRank, withCodebase } from "./scope.ts";

/** Lists the sections of docs whose code has changed. No model is asked. */
export async function listAffected(options: AffectedOptions): Promise<AffectedResult> {
  const notes = new OutcomeNotes();
  const repository = await openRepository(options.cwd ?? process.cwd());
  return withView(repository, { at: options.at, staged: options.staged, notes }, (view) =>
    affectedInView(view, options, notes),
  );
}

export async function affectedInView(
  view: View,
  options: AffectedOptions,
  notes: OutcomeNotes,
): Promise<AffectedResult> {
  const scope = await readScope(view, options, notes);
  return withCodebase(view, scope, notes, async (codebase) => {
    const all = await sectionsToRank(codebase, scope, notes);
    const sections = await mapLimited(await findAffected(codebase, all), 8, (one) => affectedRow(view, codebase, one));
    return { ...notes.outcome(), sections, sections_checked: all.length };
  });
}

/** Lists the sections of docs that describe a source file, or any in a folder. */
export async function listAbout(options: AboutOptions): Promise<AboutResult> {
  const { about: typed } = options;
  if (!typed) throw new SignalboxError("--about is empty. Name a source file or a folder.");
  const notes = new OutcomeNotes();
  const repository = await openRepository(options.cwd ?? process.cwd());
  return withView(repository, { at: options.at, notes }, async (view) => {
    const [about = ""] = await namedPaths(view, [typed]);
    // An empty range spares reading the history, which this has no use for.
    const scope = { ...(await readScope(view, options, notes)), since: view.history.tip };
    return withCodebase(view, scope, notes, async (codebase) => {
      if (![...view.history.files.keys()].some((path) => isUnder(about, path) && codebase.names.isProduct(path))) {
        throw new SignalboxError(`${typed} is none of the product's code or config as it is now. Name a source file.`);
      }
      const all = await sectionsIn(codebase, scope, notes);
      const rows = await mapLimited(all, 8, async (section) => {
        const own = (await subjectsOf(codebase, section)).filter(({ file }) => isUnder(about, file.path));
        const weight = own.reduce((sum, subject) => sum + subject.weight, 0);
        return own.length > 0 ? { ...rowOf(section, weight), through: unique(own.flatMap((one) => one.through)) } : [];
      });
      const sections = rows.flat().sort((a, b) => b.score - a.score);
      return { ...notes.outcome(), about, sections, sections_checked: all.length };
    });
  });
}

function rowOf({ page, line, endLine, headings }: Section, score: number): SectionRow {
  const heading = headings.at(-1) ?? null;
  return { file: page.path, line, end_line: endLine, heading, score: Number(score.toFixed(2)) };
}

async function affectedRow(view: View, codebase: Codebase, affected: Affected): Promise<AffectedSection> {
  const commits = await Promise.all((await commitsOf(codebase, affected)).map(view.describe));
  const changes = affected.changes.map(changeRow);
  return { ...rowOf(affected.section, affected.score), edited: affected.isEdited, changes, commits };
}

export function changeRow({ path, definition, fingerprints, lines }: CodeChange): AffectedSection["changes"][number] {
  const change = fingerprints.before === ABSENT ? "added" : fingerprints.after === ABSENT ? "removed" : "changed";
  return { file: path, definition, change, line: lines.after[0] ?? null };
}
