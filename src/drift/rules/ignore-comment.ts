import type { Contents } from "../page.ts";
import type { Rule } from "./rule.ts";

const DIRECTIVE = /^\s*signalbox-ignore(?:-(next-line|start|end|file))?(?![\w-])(.*)/s;

interface Ignored {
  /** Lines count from 1. */
  first: number;
  last: number;
  /** What the comment says after its first word. */
  rest: string;
}

export const ignoreComment: Rule = {
  name: "ignore-comment",
  outcome: "suppressed",
  why({ claim, drift, contents }) {
    const isIgnored = isIgnoredAt(contents, contents.lineAt(claim.offset), drift.kind, [
      claim.reference.text,
      drift.name,
    ]);
    return isIgnored ? "a signalbox-ignore comment covers it" : null;
  },
};

/** Whether a comment drops a finding of this kind, about one of these names, on a line. */
export function isIgnoredAt(contents: Contents, line: number, kind: string, names: string[]): boolean {
  const allows = (rest: string, key: string, values: string[]) => {
    const listed = [...rest.matchAll(new RegExp(`(?<!\\S)${key}=(\\S+)`, "g"))].flatMap(([, list = ""]) =>
      list.split(","),
    );
    return listed.length === 0 || listed.some((value) => values.includes(value));
  };
  return ignoredLines(contents).some(
    ({ first, last, rest }) =>
      line >= first && line <= last && allows(rest, "kind", [kind]) && allows(rest, "name", names),
  );
}

function ignoredLines({ text, outline, lineAt }: Contents): Ignored[] {
  const ranges: Ignored[] = [];
  let open: Ignored | undefined;
  for (const comment of outline.comments) {
    const [whole, form, rest = ""] = DIRECTIVE.exec(comment.text) ?? [];
    if (!whole) continue;
    const [line, endLine] = [lineAt(comment.start), lineAt(comment.end - 1)];
    const toTheEnd = { first: line, last: Number.POSITIVE_INFINITY, rest };
    if (form === "file") ranges.push({ ...toTheEnd, first: 1 });
    else if (form === "next-line") ranges.push({ first: endLine + 1, last: endLine + 1, rest });
    else if (form === "start") {
      open = toTheEnd;
      ranges.push(open);
    } else if (form === "end") {
      if (open) open.last = line;
    } else {
      const around =
        text.slice(text.lastIndexOf("\n", comment.start) + 1, comment.start) +
        text.slice(comment.end).split("\n", 1)[0];
      const next = around.trim() === "" && outline.regions.find(({ end }) => lineAt(end - 1) > endLine);
      ranges.push({ first: line, last: next ? lineAt(next.end - 1) : line, rest });
    }
  }
  return ranges;
}
