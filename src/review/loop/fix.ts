import { z } from "zod";
import type { ProjectCommands } from "../../findings/commands.ts";
import type { Git } from "../../git/git.ts";
import type { Run } from "../../runs/run.ts";
import { type RunOptions, type RunRequest, startRun } from "../../runs/start.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import { redact } from "../../text/redact.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import { type Finding, isOpen, placeOf, provingProbe, stands } from "../finding.ts";
import type { Rounds } from "../rounds.ts";
import { applyFix, commitFix } from "./apply.ts";
import { makeFix, type Setting } from "./fix-one.ts";
import { gitWithReviewed } from "./later-edits.ts";
import { type CommandOptions, commandsFor, withWorkingTree } from "./request.ts";
import { amendFinding, notOpen, openRound, type Round, type RoundOptions, requireFinding } from "./stored-round.ts";

export interface FixChoices extends CommandOptions {
  /** Commits each fix by itself. The working tree must have no other changes. */
  commit?: boolean | undefined;
  /** The seconds that a build or the tests may take. With 0, neither is run. */
  testTimeout?: number | undefined;
}

export interface FixOptions extends Omit<RoundOptions, "round">, FixChoices, RunOptions {
  /** By default, every standing finding that is confirmed and not routed to a person. */
  ids?: string[] | undefined;
}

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
});
export type FixReport = z.infer<typeof fixReportSchema>;

export const fixResultSchema = outcomeSchema.extend({
  round: z.number(),
  fixes: z.array(fixReportSchema),
});
export type FixResult = z.infer<typeof fixResultSchema>;

/** It is JSON data. */
export interface FixTask {
  rounds: Rounds;
  round: Round;
  /** Those that a person named, or null. */
  ids: string[] | null;
  commands: ProjectCommands;
  commit: boolean;
  testTimeout?: number | undefined;
}

const UNTOUCHED = { made_by: null, checked_by: [], files: [], commit: null };

export const fixWorkflow: Workflow<FixTask, FixResult> = {
  name: "review-fix",
  roles: ["fixer"],
  async run(run, task) {
    const { round, ids, commands } = task;
    const chosen = round.findings.filter((one) =>
      ids ? ids.includes(one.finding_id) : stands(one) && !one.fix_applied,
    );
    const setting: Setting = {
      reviewed: { git: await gitWithReviewed(run.git, run.root, round), commit: round.head_commit },
      current: run.commit,
      checks: { commands, timeoutSeconds: task.testTimeout, probes: [] },
      records: task.rounds.path,
    };
    const fixes: FixReport[] = [];
    // One after another, so that what was checked together is what the working tree ends up with.
    for (const finding of chosen) {
      const reason = whyLeft(finding, round, ids !== null);
      const report = reason
        ? { ...UNTOUCHED, status: "left" as const, reason }
        : await fixOne(run, finding, setting, task);
      fixes.push({ finding_id: finding.finding_id, ...report });
    }
    if (commands.test.length === 0 && fixes.some(({ status }) => status === "applied")) {
      run.notes.skipped("the tests", "no test command is configured or detected, or it was turned off");
    }
    return { ...run.notes.outcome(), round: round.round, fixes };
  },
};

/** Naming a finding is a person's decision on it, which outranks all but the oscillation guard. */
export function whyLeft(finding: Finding, { plan }: Pick<Round, "plan">, isNamed: boolean): string | null {
  if (finding.history === "returned") return "it came back after a fix, so a person must take over";
  if (isNamed) return null;
  const branch = finding.introduced_in?.branch;
  if (finding.route === "human") return "it is routed to a person";
  if (finding.disposition !== "confirmed") return "it is unverified";
  return branch && branch !== plan.branch ? `it was written on ${branch}, and belongs there` : null;
}

/** Moves `setting` on past a fix that it applies. */
async function fixOne(
  run: Run,
  finding: Finding,
  setting: Setting,
  task: FixTask,
): Promise<Omit<FixReport, "finding_id">> {
  const { finding_id } = finding;
  const { build, test } = task.commands;
  const probe = provingProbe(finding);
  const checks = { probe: probe !== null, build: build.length > 0, tests: test.length > 0 };
  const checked_by = (["probe", "build", "tests"] as const).filter((name) => checks[name]);
  run.phase(`fixing ${finding_id}`);
  if (checked_by.length > 0) await run.workspace.requireSandbox();
  const made = await makeFix(run, finding, setting);
  const keepPassing = () => probe && setting.checks.probes.push({ finding_id, probe });
  if (made.status === "already-fixed") keepPassing();
  if (made.status !== "made") return { ...UNTOUCHED, ...made };

  const { fix } = made;
  const land = async () => {
    const refusal = await applyFix(run.git, run.root, fix);
    if (refusal) return { refusal, commit: null };
    await amendFinding(task.rounds, { round: task.round.round, id: finding_id }, () => ({ fix_applied: true }));
    return {
      refusal,
      commit: task.commit ? await commitFix(run.root, fix.files, messageFor(finding, made.summary)) : null,
    };
  };
  const { refusal, commit } = await run.step(`apply/${finding_id}`, land, { input: fix });
  if (refusal) return { ...UNTOUCHED, status: "left", reason: refusal };
  setting.current = fix.after;
  keepPassing();
  return { status: "applied", reason: null, made_by: made.by, checked_by, files: fix.files, commit };
}

function messageFor(finding: Finding, summary: string | null): string {
  const subject = summary ?? `Fix ${finding.fingerprint?.definition ?? placeOf(finding)}`;
  return redact(`${truncate(oneLine(subject), 72)}\n\n${oneLine(finding.claim)}\n`);
}

/** Throws unless commits would hold the fixes alone. `snapshot` is the working tree as a commit. */
export async function requireCommittable(git: Git, head: string, snapshot: string): Promise<void> {
  if (snapshot !== head) throw new SignalboxError("--commit needs a working tree with no changes. Commit them first.");
  if (await git.ask(["var", "GIT_COMMITTER_IDENT"])) return;
  throw new SignalboxError("--commit needs to know who you are. Set git's user.name and user.email.");
}

export async function withFixRequest<T>(
  options: FixOptions,
  use: (request: RunRequest<FixTask>) => Promise<T>,
): Promise<T> {
  const opened = await openRound({ ...options, round: undefined });
  const { repository, rounds, round } = opened;
  const named = (options.ids ?? []).map((id) => requireFinding(round, id));
  const closed = named.find((finding) => !isOpen(finding));
  if (closed) throw notOpen(closed);
  const ids = named.length > 0 ? unique(named.map(({ finding_id }) => finding_id)) : null;
  const { commit = false, testTimeout } = options;
  const commands = { ...commandsFor(opened, options), ...(testTimeout === 0 && { build: [], test: [] }) };
  const task = { rounds, round, ids, commands, commit, testTimeout };
  return withWorkingTree(opened, async (request) => {
    if (commit) await requireCommittable(repository.git, repository.head, request.commit);
    return use({ ...request, options: task, identity: [task, request.commit] });
  });
}

/** Fixes findings of the latest round in checkouts, and puts each fix that passes its checks in the working tree. */
export function fixFindings(options: FixOptions = {}): Promise<RunEnd<FixResult>> {
  return withFixRequest(options, (request) => startRun(fixWorkflow, request, options));
}
