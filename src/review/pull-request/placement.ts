import { provedFix } from "../../findings/finding.ts";
import type { CommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";
import type { InlineComment } from "../../github/pulls.ts";
import { printable } from "../../text/terminal.ts";
import type { ReviewFinding } from "../finding.ts";

/** Where GitHub takes a comment on a finding. */
export interface Placement {
  anchor: Omit<InlineComment, "body">;
  /** The lines that replace the anchored ones, when that is all of a proved fix. */
  suggestion: string[] | null;
}

export interface PullDiff {
  git: Git;
  /** The fork point. */
  base: string;
  head: CommitFiles;
  /** The base's name of each renamed file, by its name at the head. */
  oldNames: ReadonlyMap<string, string>;
}

type Span = [first: number, last: number];
type Side = InlineComment["side"];

const LONGEST_SUGGESTION = 20_000;

/** Null for a finding outside the diff. GitHub takes a comment only on lines of one hunk. */
export async function placeInDiff(finding: ReviewFinding, diff: PullDiff): Promise<Placement | null> {
  const { file, line } = finding;
  if (line === null) return null;
  const hunks = await hunksOf(file, diff);
  const on = (side: Side, [first, last]: Span) => {
    if (!hunks[side].some(([start, end]) => start <= first && last <= end)) return null;
    return { path: file, line: last, side, ...(first < last && { start_line: first, start_side: side }) };
  };
  const suggested = suggestionFor(finding, await diff.head.text(file));
  const replaced = suggested && on("RIGHT", suggested.span);
  if (replaced) return { anchor: replaced, suggestion: suggested.lines };

  const side = finding.side === "base" ? "LEFT" : "RIGHT";
  const overlaps = hunks[side].map(
    ([start, end]): Span => [Math.max(start, line), Math.min(end, finding.end_line ?? line)],
  );
  const cited = overlaps.find(([first, last]) => first <= last);
  const anchor = cited && on(side, cited);
  return anchor ? { anchor, suggestion: null } : null;
}

async function hunksOf(file: string, { git, base, head, oldNames }: PullDiff): Promise<Record<Side, Span[]>> {
  const paths = [file, oldNames.get(file) ?? file];
  // git refuses a path outside the repository, and such a finding is outside the diff too.
  const patch = file.includes("\0") ? "" : await git.ask(["diff-tree", "-p", "-M", base, head.commit, "--", ...paths]);
  const headers = [...(patch ?? "").matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)];
  const span = (start = "0", length = "1"): Span => [Number(start), Number(start) + Number(length) - 1];
  return {
    LEFT: headers.map(([, start, length]) => span(start, length)),
    RIGHT: headers.map(([, , , start, length]) => span(start, length)),
  };
}

/** Accepting a suggestion must give exactly the file that the probe passed with. */
export function suggestionFor(finding: ReviewFinding, text: string | null): { span: Span; lines: string[] } | null {
  const edits = provedFix(finding);
  if (!edits || text === null) return null;
  let fixed = text;
  for (const edit of edits) {
    const parts = fixed.split(edit.old);
    if (edit.file !== finding.file || edit.old === "" || parts.length !== 2) return null;
    fixed = parts.join(edit.new);
  }
  if (fixed === text || fixed === "" || fixed.endsWith("\n") !== text.endsWith("\n")) return null;
  const [before = [], after = []] = [text, fixed].map((whole) => whole.replace(/\n$/, "").split("\n"));
  // Each side keeps a line: a suggestion needs one to stand on, and an empty one is read as a blank line.
  const spare = Math.min(before.length, after.length) - 1;
  let [same, sameAtEnd] = [0, 0];
  while (same < spare && before[same] === after[same]) same++;
  while (same + sameAtEnd < spare && before.at(-1 - sameAtEnd) === after.at(-1 - sameAtEnd)) sameAtEnd++;
  const lines = after.slice(same, after.length - sameAtEnd);
  const shown = lines.join("\n");
  const isFit = shown !== "" && shown.length <= LONGEST_SUGGESTION && printable(shown) === shown;
  return isFit ? { span: [same + 1, before.length - sameAtEnd], lines } : null;
}
