import { type StructuredPatchHunk, structuredPatch } from "diff";
import { z } from "zod";
import { findQuote, squeeze } from "../findings/citation.ts";
import { isRegular } from "../git/tree.ts";
import { isOwnRecord } from "../project/file-roles.ts";
import { joinInside } from "../text/paths.ts";
import type { Context } from "./context.ts";
import type { Version } from "./facts/facts.ts";

// What a model is shown of a change when it is asked whether a text still holds, and how its grounds are checked.

const SHORTEST_QUOTE = 8;

/** Whether the `count` lines from `first` on, in one version of a file, have something to do with the text. */
type Matters = (side: "before" | "after", first: number, count: number) => boolean;

/** The hunks that matter. A file that was added or deleted has one version only. */
export async function diffOf({ sources }: Context, before: Version | null, after: Version | null, matters: Matters) {
  const textOf = async (file: Version | null) => (file ? sources.text(file.id) : "");
  const header = `--- ${before?.path ?? "/dev/null"}\n+++ ${after?.path ?? "/dev/null"}`;
  const options = { context: 10, maxEditLength: 4000 };
  const patch = structuredPatch("", "", await textOf(before), await textOf(after), "", "", options);
  if (!patch?.hunks.length) return `${header}\n(This change is too large to show, or is not text. Read the file.)`;
  const isShown = (hunk: StructuredPatchHunk) =>
    matters("before", hunk.oldStart, hunk.oldLines) || matters("after", hunk.newStart, hunk.newLines);
  const hunks = patch.hunks
    .filter(isShown)
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines]);
  return [header, ...hunks].join("\n");
}

export function shortened(diff: string, length: number): string {
  return diff.length > length ? `${diff.slice(0, length)}\n(The rest is left out. Read the files.)` : diff;
}

/** The fields of an answer that gives a verdict on a text. `noun` is what the prompt calls that text. */
export const groundsShape = (noun: string) => ({
  reason: z.string().min(1).describe(`One or two sentences that tie the quoted code to the ${noun}.`),
  file: z.string().nullable().describe("The file that the quote is from, from the repository's root."),
  quote: z.string().nullable().describe("One to five lines of code, copied exactly."),
});

export interface Grounds {
  verdict: string;
  file: string | null;
  quote: string | null;
}

/** Code that an agent quoted, and that is really there. */
export const quotedCodeSchema = z.object({
  file: z.string(),
  line: z.number().nullable().describe("Null for code that the change removed."),
  quote: z.string(),
});
export type QuotedCode = z.infer<typeof quotedCodeSchema>;

/**
 * Where a verdict's quote stands, or what is wrong with it. `before` has the blob that each changed file had, by its
 * path. That a text holds can only be shown with today's code.
 */
export async function locateQuote(
  { history, sources }: Context,
  { before }: { before: Record<string, string> },
  answer: Grounds,
): Promise<{ evidence: QuotedCode | null; problem: string | null }> {
  const refuse = (problem: string) => ({ evidence: null, problem: answer.verdict === "unclear" ? null : problem });
  const { quote } = answer;
  const file = joinInside("", answer.file ?? "");
  if (!file || !quote?.trim()) return refuse(`the verdict ${answer.verdict} needs a file and a quote`);
  const [entry, earlier] = [history.files.get(file), Object.hasOwn(before, file) ? before[file] : undefined];
  if (!(isRegular(entry) || earlier) || isOwnRecord(file)) return refuse(`${file} is no file of the project's code`);
  const now = isRegular(entry) ? await sources.text(entry.id) : "";
  const old = earlier ? await sources.text(earlier) : "";
  const isWholeLine = () => /\w/.test(quote) && `${now}\n${old}`.split("\n").map(squeeze).includes(squeeze(quote));
  if (squeeze(quote).length < SHORTEST_QUOTE && !isWholeLine())
    return refuse("the quote is too short to show anything");
  const found = findQuote(now, quote, null);
  if (found) return { evidence: { file, line: found.line, quote }, problem: null };
  if (!findQuote(old, quote, null)) return refuse(`the quote is not in ${file}`);
  if (answer.verdict === "holds") return refuse("the quote is of removed code, which cannot show that the spec holds");
  return { evidence: { file, line: null, quote }, problem: null };
}
