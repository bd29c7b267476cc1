import { groupBy, unique } from "../../system/collections.ts";
import { blocks, codeBlock, markdownCode } from "../../text/markdown.ts";
import { truncate } from "../../text/terminal.ts";
import { type ChangedFile, definitionsAt, type Span } from "./change.ts";
import type { Claim } from "./claims.ts";

const FEW_LINES = 3;
const CONTEXT_LINES = 6;
const LONGEST_DEFINITION = 160;
const LONGEST_LINE = 500;

/** The files' diffs for a prompt, in the order given. One that does not fit in `budget` characters is only located. */
export function diffsText(
  files: ChangedFile[],
  budget: number,
  around: "definitions" | "lines" = "definitions",
): string {
  let left = budget;
  return blocks(
    ...files.map((file) => {
      const fewLines = file.hunks.map(({ after: { start, end } }) => ({
        start: start - FEW_LINES,
        end: end + FEW_LINES,
      }));
      const diff = numberedDiff(file, around === "lines" ? fewLines : undefined);
      const fits = diff.length <= left;
      if (fits) left -= diff.length;
      const body = !diff ? "No line of text differs." : fits ? codeBlock(diff) : whereItChanged(file);
      return `### ${describeFile(file)}\n\n${body}`;
    }),
  );
}

const NEARBY_LINES = 10;
const LONGEST_CITED = 20_000;

/** For each cited file, the definitions that the claims are about, with what the change did to them. */
export function citedCode(change: Map<string, ChangedFile>, claims: Claim[]): string {
  const parts = [...groupBy(claims, ({ file }) => file)].map(([path, inFile]) => {
    const file = change.get(path);
    const spans = inFile.flatMap(({ line, end_line, side }) => {
      if (!file || line === null) return [];
      const cited = { start: line, end: (end_line ?? line) + 1 };
      const now = side === "base" ? file.hunks.find(({ before }) => before.end > line)?.after : cited;
      return now ? surroundings(file, now, NEARBY_LINES) : [];
    });
    if (file)
      return `### ${describeFile(file)}\n\n${codeBlock(numberedDiff(file, spans.length > 0 ? spans : undefined))}`;
    const excerpts = inFile
      .flatMap(({ excerpt }) => excerpt ?? [])
      .map(({ first_line, text }) => {
        return text
          .split("\n")
          .map((line, index) => `${first_line + index}  ${line}`)
          .join("\n");
      });
    return (
      excerpts.length > 0 && `### ${markdownCode(path)} (unchanged)\n\n${codeBlock(unique(excerpts).join("\n...\n"))}`
    );
  });
  const others = [...change.keys()].filter((path) => !claims.some(({ file }) => file === path)).map(markdownCode);
  return blocks(
    ...parts.map(
      (part) =>
        part && (part.length > LONGEST_CITED ? `${part.split("\n", 1)[0]}\n\nToo long to show. Open the file.` : part),
    ),
    others.length > 0 && `Other files of the change: ${truncate(others.join(", "), 1000)}.`,
  );
}

export function describeFile({ path, old_path, status, added, removed, risk, risk_reason }: ChangedFile): string {
  const how = old_path ? `renamed from ${markdownCode(old_path)}` : status;
  return `${markdownCode(path)} (${how}, +${added} -${removed}, ${risk} risk: ${risk_reason})`;
}

function whereItChanged({ status, hunks }: ChangedFile): string {
  if (status === "deleted") return "Its old text does not fit here.";
  const places = hunks.map(({ after: { start, end } }) => (end - start > 1 ? `${start}-${end - 1}` : start));
  return `Its diff does not fit here. Open the file: it changed at lines ${truncate(places.join(", "), 300)}.`;
}

/**
 * Each line has its number, which for a removed line is the old one. Only `shown`, which are lines of the head, and what
 * was removed among them, are given: by default each hunk with its whole definition.
 */
export function numberedDiff(
  file: ChangedFile,
  shown = file.hunks.map(({ after }) => surroundings(file, after)),
): string {
  const { before, after, hunks } = file;
  const rows: string[] = [];
  let hasGap = false;
  const add = (lines: string[], { start, end }: Span, mark: string, at?: number) => {
    for (let line = start; line < Math.min(end, lines.length + 1); line++) {
      const isShown = shown.some((span) => span.start <= (at ?? line) && (at ?? line) < span.end);
      if (isShown && hasGap && rows.length > 0) rows.push("...");
      if (isShown) rows.push(`${line} ${mark}${truncate(lines[line - 1] ?? "", LONGEST_LINE)}`);
      hasGap = !isShown;
    }
  };
  let next = 1;
  for (const hunk of hunks) {
    add(after.lines, { start: next, end: hunk.after.start }, " ");
    add(before.lines, hunk.before, "-", hunk.after.start);
    add(after.lines, hunk.after, "+");
    next = hunk.after.end;
  }
  add(after.lines, { start: next, end: after.lines.length + 1 }, " ");
  return rows.join("\n");
}

function surroundings({ after }: ChangedFile, span: Span, margin = CONTEXT_LINES): Span {
  const whole = definitionsAt(after, span).filter(({ line, end_line }) => end_line - line < LONGEST_DEFINITION);
  return {
    start: Math.min(span.start - margin, whole[0]?.line ?? span.start),
    end: Math.max(span.end + margin, (whole.at(-1)?.end_line ?? 0) + 1),
  };
}
