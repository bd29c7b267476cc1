import { blocks, codeBlock, markdownCode } from "../../text/markdown.ts";
import { truncate } from "../../text/terminal.ts";
import { type ChangedFile, definitionsAt, type Span } from "./change.ts";

const CONTEXT_LINES = 6;
const LONGEST_DEFINITION = 160;
const LONGEST_LINE = 500;

/** The files' diffs for a prompt, in the order given. One that does not fit in `budget` characters is only located. */
export function diffsText(files: ChangedFile[], budget: number): string {
  let left = budget;
  return blocks(
    ...files.map((file) => {
      const diff = numberedDiff(file);
      const fits = diff.length <= left;
      if (fits) left -= diff.length;
      const body = !diff ? "No line of text differs." : fits ? codeBlock(diff) : whereItChanged(file);
      return `### ${describeFile(file)}\n\n${body}`;
    }),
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

/** Each line has its number, which for a removed line is the old one. A hunk is shown with its whole definition. */
export function numberedDiff(file: ChangedFile): string {
  const { before, after, hunks } = file;
  const rows: string[] = [];
  const add = (lines: string[], { start, end }: Span, mark: string) => {
    for (let line = start; line < Math.min(end, lines.length + 1); line++) {
      rows.push(`${line} ${mark}${truncate(lines[line - 1] ?? "", LONGEST_LINE)}`);
    }
  };
  let next = 1;
  let shownEnd = 1;
  for (const hunk of hunks) {
    const around = surroundings(file, hunk.after);
    if (around.start > Math.max(shownEnd, next)) {
      add(after.lines, { start: next, end: shownEnd }, " ");
      if (rows.length > 0) rows.push("...");
      next = around.start;
    }
    add(after.lines, { start: next, end: hunk.after.start }, " ");
    add(before.lines, hunk.before, "-");
    add(after.lines, hunk.after, "+");
    next = hunk.after.end;
    shownEnd = Math.max(shownEnd, around.end);
  }
  add(after.lines, { start: next, end: shownEnd }, " ");
  return rows.join("\n");
}

function surroundings({ after }: ChangedFile, span: Span): Span {
  const whole = definitionsAt(after, span).filter(({ line, end_line }) => end_line - line < LONGEST_DEFINITION);
  return {
    start: Math.min(span.start - CONTEXT_LINES, whole[0]?.line ?? span.start),
    end: Math.max(span.end + CONTEXT_LINES, (whole.at(-1)?.end_line ?? 0) + 1),
  };
}
