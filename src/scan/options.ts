import type { ConsentFlags } from "../project/keel/consent.ts";
import { SignalboxError } from "../system/errors.ts";

export const DEFAULT_MAX_ISSUES = 10;

/** Which files are scanned, at which commit, and with what consent. */
export interface PlanOptions extends ConsentFlags {
  cwd?: string;
  /** The default. It is an error beside `live`. */
  dryRun?: boolean;
  scope?: "full" | "changed";
  /** What HEAD is compared with to find the changed files. It implies that scope. */
  since?: string;
  /** An earlier commit of the base branch to scan in place of its head. */
  at?: string;
  /** Only these areas. */
  area?: string[];
  /** Only these files, folders or globs. */
  paths?: string[];
  /** `I/N`: only the I-th of N shares of the jobs. */
  shard?: string;
  /** `owner/name` on GitHub. */
  repo?: string;
}

export interface ScanOptions extends PlanOptions {
  /** False files findings that no refuter has tried to disprove. */
  refute?: boolean;
  /** Lets the configured set-up download, before a probe is run. */
  setupNetwork?: boolean;
  /** Ask again what earlier scans were already told. */
  fresh?: boolean;
  maxIssues?: number;
  publishSecurity?: boolean;
  /** A program to run for each opened issue: a line to split into words, or the words. */
  delegate?: string | string[];
  /** Write the findings to this file for a later `merge`, and file nothing. */
  save?: string;
  /** Saved shards to take the findings from, in place of scanning. */
  merge?: string[];
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export const WHOLE: Shard = { index: 1, count: 1 };

export function parseShard(text: string | undefined): Shard | null {
  if (text === undefined) return null;
  const [index = 0, count = 0] = /^(\d{1,6})\/(\d{1,6})$/.exec(text.trim())?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new SignalboxError(`--shard ${text} names no shard. Write I/N with I from 1 to N, such as 2/4.`);
}

export function checkPlanOptions({ live, dryRun, scope, since }: PlanOptions): void {
  refuseIf(live && dryRun, "--live and --dry-run contradict each other. Leave one out.");
  refuseIf(scope && scope !== "full" && scope !== "changed", `There is no scope ${scope}. Choose full or changed.`);
  refuseIf(scope === "full" && since, "--since limits a scan to changed files. Leave out --scope full.");
}

export function checkScanOptions(options: ScanOptions): void {
  const { live, shard, save, merge, maxIssues = 0 } = options;
  refuseIf(shard && !save, "A shard's findings would be lost. Add --save FILE.");
  refuseIf(save && live, "--save files nothing. Leave out --live here, and pass it to `scan --merge`.");
  refuseIf(merge?.length === 0, "--merge needs the files that the shards saved.");
  refuseIf(
    merge && (save || options.scope === "changed" || options.since || options.area || options.paths),
    "--merge scans nothing, so it takes no --save, --scope, --since, --area or --paths. Give those to the shards.",
  );
  refuseIf(!Number.isInteger(maxIssues) || maxIssues < 0, "--max-issues must be a whole number, 0 or more.");
}

function refuseIf(condition: unknown, message: string): void {
  if (condition) throw new SignalboxError(message);
}
