import { groupBy } from "../system/collections.ts";
import { readInside, writeInside } from "../system/files.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { decodeExactly, detectEncoding, encode } from "../text/decode.ts";
import type { DocFinding } from "./result.ts";

/** A new name comes from the repository's files. It is written only if it cannot end the Markdown around it. */
const PLAIN_TEXT = /^[^`<>"\n\r|]+$/;

/** One doc, with its certain renames and its replacements of sentences made. */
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
  const certain = findings.filter(
    ({ kind, fixable, replacement }) => fixable && (kind === "prose" || PLAIN_TEXT.test(replacement ?? "")),
  );
  for (const [file, inFile] of groupBy(certain, (finding) => finding.file)) {
    const bytes = await readInside(root, file);
    const encoding = bytes && detectEncoding(bytes);
    if (!bytes)
      notes.warn(
        `${file} was not rewritten: it is outside the sparse checkout. Add it with \`git sparse-checkout add\`.`,
      );
    if (!bytes || !encoding) continue;
    const text = decodeExactly(bytes, encoding);
    const { rewritten, applied } = replaceIn(text, inFile);
    const output = encode(rewritten, encoding);
    // An old encoding may have no way to spell the new name.
    if (applied.length === 0 || decodeExactly(output, encoding) !== rewritten) continue;
    rewrites.push({ file, before: text, after: rewritten, bytes: output, findings: applied });
  }
  return rewrites;
}

/** A finding whose text no longer stands at its place, or that overlaps another, is left. */
function replaceIn(text: string, findings: DocFinding[]): { rewritten: string; applied: DocFinding[] } {
  const lineEnds = [...text.matchAll(/\r\n|\r|\n/g)];
  const starts = [0, ...lineEnds.map((end) => end.index + end[0].length)];
  const applied: DocFinding[] = [];
  let [rewritten, limit] = [text, text.length];
  // From the end, so that the places still to come stay true.
  for (const finding of findings.toSorted((a, b) => b.line - a.line || b.column - a.column)) {
    const spelled = (words: string) => words.replaceAll("\n", (lineEnds[finding.line - 1] ?? lineEnds[0])?.[0] ?? "\n");
    const [old, replacement] = [spelled(finding.reference), spelled(finding.replacement ?? "")];
    const start = (starts[finding.line - 1] ?? text.length) + finding.column - 1;
    if (!text.startsWith(old, start) || start + old.length > limit) continue;
    const [before, after] = [rewritten.slice(0, start), rewritten.slice(start + old.length)];
    const [head, tail] = replacement === "" ? closeGap(before, after) : [before, after];
    rewritten = head + replacement + tail;
    limit = head.length;
    applied.unshift(finding);
  }
  return { rewritten, applied };
}

/** A deleted sentence takes with it the space beside it or, if nothing else is there, its line or its paragraph. */
function closeGap(before: string, after: string): [string, string] {
  const lineStart = Math.max(before.lastIndexOf("\n"), before.lastIndexOf("\r")) + 1;
  const [above, lead] = [before.slice(0, lineStart), before.slice(lineStart)];
  const restOfLine = /^[ \t]*(?:\r\n|\r|\n|$)/;
  if (!restOfLine.test(after)) return [before, after.replace(/^[ \t]+/, "")];
  if (!/^[\s>]*(?:[-*+#]|\d+[.)])?\s*$/.test(lead)) return [above + lead.trimEnd(), after];
  const below = after.replace(restOfLine, "");
  return [above, /\n\r?\n$/.test(above.slice(-3)) ? below.replace(restOfLine, "") : below];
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
