import { type StructuredPatchHunk, structuredPatch } from "diff";
import { z } from "zod";
import { findQuote, squeeze } from "../../findings/citation.ts";
import { isRegular } from "../../git/tree.ts";
import type { View } from "../../git/view.ts";
import { isOwnRecord } from "../../project/file-roles.ts";
import type { Spec } from "../../project/shadowrepo/specs.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { lineFinder } from "../../text/lines.ts";
import { joinInside } from "../../text/paths.ts";
import { redact } from "../../text/redact.ts";
import { fillTemplate } from "../../text/template.ts";
import type { Context } from "../context.ts";
import type { Version } from "../facts/facts.ts";
import type { AnchorChange } from "./anchor.ts";
import briefText from "./brief.md";
import { describeChange } from "./describe.ts";

const LONGEST_DIFF = 30_000;
const SHORTEST_QUOTE = 8;

/** What an agent is told about a spec whose code changed. It is JSON data. */
export interface Brief {
  spec: Pick<Spec, "type" | "summary" | "detail" | "evidence"> & {
    spec_id: string;
    /** Those whose files still exist, under today's paths. */
    anchors: { file: string; symbols: string[] }[];
  };
  changes: string[];
  diff: string;
  /** The blob that each changed file had before, by today's path. */
  before: Record<string, string>;
}

export async function writeBrief(view: View, context: Context, spec: Spec, changes: AnchorChange[]): Promise<Brief> {
  const sentences = changes.map(async (one) =>
    describeChange(one, one.commit ? await view.describe(one.commit) : null),
  );
  const edits = changes.flatMap(({ versions, part }) => (versions ? { ...versions, part } : []));
  const diffs = [...groupBy(edits, ({ before, after }) => `${before.id} ${after.path}`).values()].map((group) => {
    const { before, after } = group[0] as (typeof edits)[number];
    return diffOf(
      context,
      before,
      after,
      group.map(({ part }) => part),
    );
  });
  const diff = redact((await Promise.all(diffs)).join("\n"));
  const anchors = spec.anchors
    .map((anchor) => ({
      file: changes.find((change) => change.anchor === anchor)?.file ?? anchor.file,
      symbols: anchor.symbols,
    }))
    .filter(({ file }) => view.history.files.has(file));
  const { id, type, summary, detail, evidence } = spec;
  return {
    spec: { spec_id: id, type, summary, detail, evidence, anchors },
    changes: unique(await Promise.all(sentences)),
    diff: diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}\n(The rest is left out. Read the files.)` : diff,
    before: Object.fromEntries(edits.map(({ before, after }) => [after.path, before.id])),
  };
}

/** The hunks that touch the parts. A null part is the whole file. */
async function diffOf({ sources }: Context, before: Version, after: Version, parts: AnchorChange["part"][]) {
  const [old, now] = [await sources.text(before.id), await sources.text(after.id)];
  const header = `--- ${before.path}\n+++ ${after.path}`;
  const patch = structuredPatch("", "", old, now, "", "", { context: 10, maxEditLength: 4000 });
  if (!patch?.hunks.length) return `${header}\n(This change is too large to show, or is not text. Read the file.)`;
  const overlapTest = async (file: Version) => {
    const parsed = await sources.parse(file);
    const lineAt = lineFinder(parsed.text);
    const spans = parts.flatMap((part) => part?.find(parsed) ?? []);
    return (first: number, count: number) =>
      spans.some(({ start, end }) => lineAt(start) < first + count && lineAt(end) >= first);
  };
  const [inOld, inNew] = [await overlapTest(before), await overlapTest(after)];
  const matters = (hunk: StructuredPatchHunk) =>
    parts.includes(null) || inOld(hunk.oldStart, hunk.oldLines) || inNew(hunk.newStart, hunk.newLines);
  const hunks = patch.hunks
    .filter(matters)
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines]);
  return [header, ...hunks].join("\n");
}

export function briefAsText({ spec, changes, diff }: Brief): string {
  const longestRun = Math.max(2, ...(diff.match(/`+/g) ?? []).map((run) => run.length));
  return fillTemplate(briefText.trimEnd(), {
    spec: JSON.stringify(spec, null, 2),
    changes: changes.map((change) => `- ${change}`).join("\n"),
    fence: "`".repeat(longestRun + 1),
    diff,
  });
}

/** The fields of an answer that gives a verdict on a brief. */
export const groundsShape = {
  reason: z.string().min(1).describe("One or two sentences that tie the quoted code to the spec."),
  file: z.string().nullable().describe("The file that the quote is from, from the repository's root."),
  quote: z.string().nullable().describe("One to five lines of code, copied exactly."),
};

/** Code that an agent quoted, and that is really there. */
export const quotedCodeSchema = z.object({
  file: z.string(),
  line: z.number().nullable().describe("Null for code that the change removed."),
  quote: z.string(),
});
export type QuotedCode = z.infer<typeof quotedCodeSchema>;

/** Where an answer's quote stands, or what is wrong with it. That a spec holds can only be shown with today's code. */
export async function locateQuote(
  { history, sources }: Context,
  brief: Brief,
  answer: { verdict: string; file: string | null; quote: string | null },
): Promise<{ evidence: QuotedCode | null; problem: string | null }> {
  const refuse = (problem: string) => ({ evidence: null, problem: answer.verdict === "unclear" ? null : problem });
  const { quote } = answer;
  const file = joinInside("", answer.file ?? "");
  if (!file || !quote?.trim()) return refuse(`the verdict ${answer.verdict} needs a file and a quote`);
  const entry = history.files.get(file);
  if (!isRegular(entry) || isOwnRecord(file)) return refuse(`${file} is no file of the project's code`);
  const now = await sources.text(entry.id);
  const old = Object.hasOwn(brief.before, file) ? await sources.text(brief.before[file] as string) : "";
  const isWholeLine = () => /\w/.test(quote) && `${now}\n${old}`.split("\n").map(squeeze).includes(squeeze(quote));
  if (squeeze(quote).length < SHORTEST_QUOTE && !isWholeLine())
    return refuse("the quote is too short to show anything");
  const found = findQuote(now, quote, null);
  if (found) return { evidence: { file, line: found.line, quote }, problem: null };
  if (!findQuote(old, quote, null)) return refuse(`the quote is not in ${file}`);
  if (answer.verdict === "holds") return refuse("the quote is of removed code, which cannot show that the spec holds");
  return { evidence: { file, line: null, quote }, problem: null };
}
