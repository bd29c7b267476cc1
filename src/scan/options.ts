import { z } from "zod";
import { consentOptions } from "../project/keel/consent.ts";
import { SignalboxError } from "../system/errors.ts";
import { amended, appended, type Conflicts, flag, group, type OptionsOf, repo } from "../system/options.ts";

export const DEFAULT_MAX_ISSUES = 10;

const shardSchema = z.object({ index: z.int().describe("From 1."), count: z.int() });
export type Shard = z.infer<typeof shardSchema>;

/** Which files are scanned, at which commit, and with what consent. */
export const planOptions = {
  ...group("What to scan:", {
    scope: flag.choice("--scope <scope>", "every file, or those that HEAD changed", ["full", "changed"]),
    since: flag.text("--since <rev>", "only the files changed between this revision and HEAD"),
    area: amended(flag.list("--area <names>", "only these areas (repeatable, or with commas)"), {
      fromText: (names, earlier) => appended(names.split(","), earlier),
    }),
    paths: flag.list("--paths <paths...>", "only these files, folders or globs"),
    at: flag.text("--at <rev>", "an earlier commit of the base branch, in place of its head"),
    shard: flag.of("--shard <i/n>", "only the i-th of n shares of the jobs", z.union([z.string(), shardSchema]), {
      expects: '"2/4", or { index: 2, count: 4 }',
    }),
  }),
  ...group("Filing:", { ...consentOptions, repo }),
};
export type PlanOptions = OptionsOf<typeof planOptions>;

export const scanOptions = {
  ...planOptions,
  ...group("Findings:", {
    refute: flag.on("--no-refute", "skip the refuter that tries to disprove each finding"),
    setupNetwork: flag.on("--setup-network", "let the configured set-up download, before probes run"),
    fresh: flag.on("--fresh", "ask again, where an earlier scan's answer would be reused"),
    maxIssues: flag.whole(
      "--max-issues <n>",
      `file at most this many, most severe first (default: ${DEFAULT_MAX_ISSUES})`,
      0,
    ),
    publishSecurity: flag.on("--publish-security", "file security findings in a public repository too"),
    delegate: flag.command("--delegate <command>", "run this program for each opened issue"),
    save: flag.text("--save <file>", "write the findings for --merge, and file nothing"),
    merge: flag.list("--merge <files...>", "take the findings from saved shards"),
  }),
};
export type ScanOptions = OptionsOf<typeof scanOptions>;

export const WHOLE: Shard = { index: 1, count: 1 };

export function parseShard(given: PlanOptions["shard"]): Shard | null {
  if (given === undefined) return null;
  const text = typeof given === "string" ? given : `${given.index}/${given.count}`;
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new SignalboxError(`--shard ${text} names no shard. Write I/N with I from 1 to N, such as 2/4.`);
}

export function planConflicts({ live, dryRun, scope, since }: PlanOptions): Conflicts {
  return [
    live && dryRun && "--live and --dry-run contradict each other. Leave one out.",
    scope === "full" && since && "--since limits a scan to changed files. Leave out --scope full.",
  ];
}

export function scanConflicts(options: ScanOptions): Conflicts {
  const { live, shard, save, merge, scope, since, area, paths } = options;
  return [
    shard && !save && "A shard's findings would be lost. Add --save FILE.",
    save && live && "--save files nothing. Leave out --live here, and pass it to `scan --merge`.",
    merge?.length === 0 && "--merge needs the files that the shards saved.",
    merge &&
      (save || scope === "changed" || since || area || paths) &&
      "--merge scans nothing, so it takes no --save, --scope, --since, --area or --paths. Give those to the shards.",
    ...planConflicts(options),
  ];
}
