import { groupBy } from "../system/collections.ts";
import { readInside, writeInside } from "../system/files.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { decodeExactly, detectEncoding, encode } from "../text/decode.ts";
import type { DocFinding } from "./result.ts";

/** A new name comes from the repository's files. It is written only if it cannot end the Markdown around it. */
const PLAIN_TEXT = /^[^`<>"\n\r|]+$/;

/** One doc, with its certain renames made. */
export interface Rewrite {
  file: string;
  before: string;
  after: string;
  bytes: Buffer;
  findings: DocFinding[];
}

/** Every other byte stays, line ends and encoding included. */
export async function planFixes(root: string, findings: DocFinding[], notes: OutcomeNotes): Promise<Rewrite[]> {
  const rewrites: Rewrite[] = [];
  const certain = findings.filter(({ fixable, replacement }) => fixable && PLAIN_TEXT.test(replacement ?? ""));
  for (const [file, inFile] of groupBy(certain, (finding) => finding.file)) {
    const bytes = await readInside(root, file);
    const encoding = bytes && detectEncoding(bytes);
    if (!bytes)
      notes.warn(
        `${file} was not rewritten: it is outside the sparse checkout. Add it with \`git sparse-checkout add\`.`,
      );
    if (!bytes || !encoding) continue;
    const text = decodeExactly(bytes, encoding);
    const lines = text.split(/(?<=\n|\r(?!\n))/);
    const applied: DocFinding[] = [];
    // From the right, so that the columns still to come stay true.
    for (const finding of inFile.toSorted((a, b) => b.column - a.column)) {
      const [line = "", start] = [lines[finding.line - 1], finding.column - 1];
      if (!line.startsWith(finding.reference, start)) continue;
      if (applied.some((done) => done.line === finding.line && done.column === finding.column)) continue;
      lines[finding.line - 1] =
        line.slice(0, start) + finding.replacement + line.slice(start + finding.reference.length);
      applied.push(finding);
    }
    const rewritten = lines.join("");
    const output = encode(rewritten, encoding);
    // An old encoding may have no way to spell the new name.
    if (applied.length === 0 || decodeExactly(output, encoding) !== rewritten) continue;
    rewrites.push({ file, before: text, after: rewritten, bytes: output, findings: applied });
  }
  return rewrites;
}

export async function writeFixes(root: string, rewrites: Rewrite[]): Promise<DocFinding[]> {
  for (const { file, bytes } of rewrites) await writeInside(root, file, bytes);
  return rewrites.flatMap(({ findings }) => findings);
}

/** As `git apply` takes it, from the repository's root. */
export async function diffOf(rewrites: Rewrite[]): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const form = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return rewrites
    .map(({ file, before, after }) =>
      createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, form),
    )
    .join("");
}
