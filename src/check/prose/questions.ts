import { createHash } from "node:crypto";
import type { Codebase } from "../../drift/codebase.ts";
import type { Version } from "../../drift/facts/facts.ts";
import { findAffected } from "../../drift/sections/affected.ts";
import type { CodeChange, Versions } from "../../drift/sections/changes.ts";
import { type Section, sectionsOf } from "../../drift/sections/section.ts";
import { mapLimited } from "../../system/collections.ts";
import type { RuledFinding } from "../result.ts";
import { changeRow } from "./affected.ts";
import type { AffectedSection } from "./result.ts";

/** One section to be judged. It is JSON data, and its text is read from the page when it is asked. */
export interface Question extends Pick<Section, "page" | "start" | "end" | "line" | "headings"> {
  /** Stands for the section's text and its code, wherever they are and however the code is laid out. */
  key: string;
  changes: (AffectedSection["changes"][number] & Versions & Pick<CodeChange, "lines">)[];
  /** The commit that its code is compared with. Null for a doubt. */
  base: string | null;
  /** A possible finding in it, which is then all that is asked about, with its place in that list. */
  doubt: { index: number; text: string } | null;
}

/** The possible findings, and then the affected sections, the likeliest to be wrong first. */
export async function listQuestions(
  codebase: Codebase,
  sections: Section[],
  possible: RuledFinding[],
): Promise<Question[]> {
  const doubts = await mapLimited([...possible.entries()], 8, (entry) => aboutDoubt(codebase, ...entry));
  const affected = (await findAffected(codebase, sections)).map(({ section, changes, base }): Question => {
    const code = changes.map(({ path, definition, fingerprints }) => [path, definition, fingerprints.after].join());
    const rows = changes.map((one) => ({ ...changeRow(one), before: one.before, after: one.after, lines: one.lines }));
    return { ...placeOf(section, code.sort()), changes: rows, base, doubt: null };
  });
  return [...doubts.flat(), ...affected];
}

function placeOf({ page, start, end, line, headings, text }: Section, code: unknown) {
  const key = createHash("sha256")
    .update(JSON.stringify([page.path, headings, text.replace(/\s+/g, " "), code]))
    .digest("hex");
  return { key, page, start, end, line, headings };
}

async function aboutDoubt(codebase: Codebase, index: number, finding: RuledFinding): Promise<Question[]> {
  const { history, facts } = codebase;
  const { file, line, reference, message, why, source_file: source, commit } = finding;
  const now = (path: string): Version | null => {
    const id = history.files.get(path)?.id;
    return id ? { path, id } : null;
  };
  const page = now(file);
  const section = page && (await sectionsOf(codebase, page)).find((one) => one.line <= line && line <= one.endLine);
  if (!section) return [];
  const [parent] = (await history.objects.commit(commit ?? history.tip)).parents;
  const isFile = now(source) !== null || codebase.timeline.editsTo(source).length > 0;
  const id = parent && isFile ? await facts.idAt(parent, source) : null;
  const old = id ? await facts.text(id) : "";
  const lost = old.split("\n").flatMap((text, at) => (text.includes(finding.name) ? at + 1 : []));
  const change = {
    ...({ file: source, definition: finding.name, change: "changed", line: null } as const),
    before: id ? { path: source, id } : null,
    after: now(source),
    lines: { before: lost.length > 0 ? lost : [1], after: [] },
  };
  const doubt = { index, text: `Line ${line} has ${reference}. A search found that ${message}, but ${why}.` };
  const place = placeOf(section, [reference, line - section.line, finding.change, now(source)?.id]);
  return [{ ...place, changes: id ? [change] : [], base: null, doubt }];
}
