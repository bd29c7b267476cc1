import { z } from "zod";
import type { Run } from "../../runs/run.ts";
import { SignalboxError } from "../../system/errors.ts";
import { flag } from "../../system/options.ts";
import { redact } from "../../text/redact.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { ProjectCommands } from "../commands.ts";
import { placeOf, provingProbe } from "../finding.ts";
import { applyFix, commitFix } from "./apply.ts";
import type { Fixable } from "./candidates.ts";
import { makeFix, type Setting } from "./fix-one.ts";
import { keptTestSchema, withTest } from "./keep-test.ts";

export const FIX_ROLES = ["fixer", "tester"];

export const fixOptions = {
  keepTest: flag.on("--keep-test", "also add a regression test, which is seen to fail without the fix"),
  commit: flag.on("--commit", "commit each fix"),
};

export const fixReportSchema = z.object({
  finding_id: z.string(),
  status: z
    .enum(["applied", "already-fixed", "left", "failed"])
    .describe("`left` was not tried, or could not be written. `failed` has no fix that passed the checks."),
  reason: z.string().nullable().describe("Null when it was applied."),
  made_by: z.enum(["probe", "fixer"]).nullable(),
  checked_by: z
    .array(z.enum(["probe", "build", "tests"]))
    .describe("What passed, or was no worse, before it was applied."),
  files: z.array(z.string()),
  commit: z.string().nullable(),
  test: keptTestSchema.optional().describe("With `--keep-test`, for a fix that was applied."),
});
export type FixReport = z.infer<typeof fixReportSchema>;

/** How findings are fixed, whichever command found them. It is JSON data. */
export interface FixManner {
  commands: ProjectCommands;
  commit: boolean;
  keepTest?: boolean | undefined;
  testTimeout?: number | undefined;
}

/** What the command that found them adds. */
export interface FixSource<F extends Fixable> extends Pick<Setting, "reviewed" | "records"> {
  findings: F[];
  /** Why a finding is not tried, or null. */
  whyLeft(finding: F): string | null;
  /** Called once a fix is in the working tree, and again if a crash follows. */
  onApplied?(finding: F): Promise<unknown>;
}

export function mannerOf(commands: ProjectCommands, options: Partial<Omit<FixManner, "commands">>): FixManner {
  const { commit = false, keepTest, testTimeout } = options;
  if (keepTest) requireTests(commands, testTimeout);
  return {
    commands: { ...commands, ...(testTimeout === 0 && { build: [], test: [] }) },
    commit,
    keepTest,
    testTimeout,
  };
}

export function requireTests({ test }: ProjectCommands, timeoutSeconds: number | undefined): void {
  if (test.length > 0 && timeoutSeconds !== 0) return;
  throw new SignalboxError(
    "--keep-test needs the project's tests to run. Set commands.test or --test-command, and no --test-timeout of 0.",
  );
}

export function fellShort({ status, test }: FixReport): boolean {
  return status === "left" || status === "failed" || test?.status === "none";
}

const UNTOUCHED = { made_by: null, checked_by: [], files: [], commit: null };

/** Fixes findings in checkouts, and puts each fix that passes its checks in the working tree, which is the run's commit. */
export async function fixAll<F extends Fixable>(
  run: Run,
  source: FixSource<F>,
  manner: FixManner,
): Promise<FixReport[]> {
  const { commands, testTimeout: timeoutSeconds } = manner;
  const { reviewed, records } = source;
  const setting: Setting = { reviewed, records, current: run.commit, checks: { commands, timeoutSeconds, probes: [] } };
  const fixes: FixReport[] = [];
  // One after another, so that what was checked together is what the working tree ends up with.
  for (const finding of source.findings) {
    const reason = source.whyLeft(finding);
    const report = reason
      ? { ...UNTOUCHED, status: "left" as const, reason }
      : await fixOne(run, finding, setting, manner, () => source.onApplied?.(finding));
    fixes.push({ finding_id: finding.finding_id, ...report });
  }
  if (commands.test.length === 0 && fixes.some(({ status }) => status === "applied")) {
    run.notes.skipped("the tests", "no test command is configured or detected, or it was turned off");
  }
  return fixes;
}

/** Moves `setting` on past a fix that it applies. */
async function fixOne(
  run: Run,
  finding: Fixable,
  setting: Setting,
  manner: FixManner,
  onApplied: () => unknown,
): Promise<Omit<FixReport, "finding_id">> {
  const { finding_id } = finding;
  const probe = provingProbe(finding);
  const checks = {
    probe: probe !== null,
    build: manner.commands.build.length > 0,
    tests: manner.commands.test.length > 0,
  };
  const checked_by = (["probe", "build", "tests"] as const).filter((name) => checks[name]);
  run.phase(`fixing ${finding_id}`);
  if (checked_by.length > 0) await run.workspace.requireSandbox();
  const made = await makeFix(run, finding, setting);
  const keepPassing = () => probe && setting.checks.probes.push({ finding_id, probe });
  if (made.status === "already-fixed") keepPassing();
  if (made.status !== "made") return { ...UNTOUCHED, ...made };

  const { fix, ...tested } = manner.keepTest ? await withTest(run, finding, setting, made.fix) : { fix: made.fix };
  const land = async () => {
    const refusal = await applyFix(run.git, run.root, fix);
    if (refusal) return { refusal, commit: null };
    await onApplied();
    return {
      refusal,
      commit: manner.commit ? await commitFix(run.root, fix.files, messageFor(finding, made.summary)) : null,
    };
  };
  const { refusal, commit } = await run.step(`apply/${finding_id}`, land, { input: fix });
  if (refusal) return { ...UNTOUCHED, status: "left", reason: refusal };
  setting.current = fix.after;
  keepPassing();
  return { status: "applied", reason: null, made_by: made.by, checked_by, files: fix.files, commit, ...tested };
}

function messageFor(finding: Fixable, summary: string | null): string {
  const subject = summary ?? `Fix ${finding.fingerprint?.definition ?? placeOf(finding)}`;
  return redact(`${truncate(oneLine(subject), 72)}\n\n${oneLine(finding.claim)}\n`);
}
