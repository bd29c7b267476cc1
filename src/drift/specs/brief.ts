import type { View } from "../../git/view.ts";
import type { Spec } from "../../project/shadowrepo/specs.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { lineFinder } from "../../text/lines.ts";
import { redact } from "../../text/redact.ts";
import { fillTemplate } from "../../text/template.ts";
import type { Context } from "../context.ts";
import type { Version } from "../facts/facts.ts";
import { diffOf, shortened } from "../grounds.ts";
import type { AnchorChange } from "./anchor.ts";
import briefText from "./brief.md";
import { describeChange } from "./describe.ts";

const LONGEST_DIFF = 30_000;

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
    return diffOfParts(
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
    diff: shortened(diff, LONGEST_DIFF),
    before: Object.fromEntries(edits.map(({ before, after }) => [after.path, before.id])),
  };
}

/** The hunks that touch the parts. A null part is the whole file. */
async function diffOfParts(context: Context, before: Version, after: Version, parts: AnchorChange["part"][]) {
  const overlapTest = async (file: Version) => {
    const parsed = await context.sources.parse(file);
    const lineAt = lineFinder(parsed.text);
    const spans = parts.flatMap((part) => part?.find(parsed) ?? []);
    return (first: number, count: number) =>
      spans.some(({ start, end }) => lineAt(start) < first + count && lineAt(end) >= first);
  };
  const overlaps = { before: await overlapTest(before), after: await overlapTest(after) };
  return diffOf(context, before, after, (side, first, count) => parts.includes(null) || overlaps[side](first, count));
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
