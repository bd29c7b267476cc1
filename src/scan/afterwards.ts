import { resolve } from "node:path";
import { z } from "zod";
import { commandOptions, resolveCommands } from "../findings/commands.ts";
import { FIX_ROLES, type FixManner, fixAll, fixOptions, fixReportSchema, mannerOf } from "../findings/fix/fix-all.ts";
import { requireCommittable, withTreeRequest } from "../findings/fix/request.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import { findCommit, openRepository, type Repository } from "../git/repository.ts";
import { parseJsonFile, requireValid } from "../project/data-file.ts";
import { addToLedger, readLedger } from "../project/review-ledger.ts";
import { type RunOptions, readResult, startRun } from "../runs/start.ts";
import { storedRuns } from "../runs/store.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { unique } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { readerOf, readNamedFile } from "../system/files.ts";
import { sharedLock, withLock } from "../system/lock.ts";
import { flag, type OptionsOf, required } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { resolveSafely } from "../system/safe-path.ts";
import { findingSchema, fromJson, type ScanFinding } from "./finding.ts";
import { issueTextSchema, newFindings, type ScanResult, scanResultSchema } from "./result.ts";

/* What a person does with a scan's findings where there is no issue tracker: have one fixed, or turn it down. */

/** Beside the ledgers of reviews, where every scan reads it. */
const LEDGER_FOLDER = "plans/scan/reviews";
const LEDGER = `${LEDGER_FOLDER}/rejected.json`;

const from = flag.text("--from <run|file>", "a scan's run, or its JSON (default: this repository's latest scan)");

export const scanFixOptions = {
  ids: flag.list("[id...]", "by default, each new finding that a refuter confirmed"),
  from,
  ...fixOptions,
  ...commandOptions,
};

export const scanRejectOptions = {
  id: required(flag.text("<id>", "the finding, or the start of its id")),
  reason: required(flag.text("--reason <text>", "why; later scans read it")),
  from,
};

export const scanFixResultSchema = outcomeSchema.extend({ fixes: z.array(fixReportSchema) });
export type ScanFixResult = z.infer<typeof scanFixResultSchema>;

export const scanRejectionSchema = outcomeSchema.extend({
  finding: findingSchema.extend({ ...issueTextSchema.partial().shape, url: z.string().nullish() }),
  ledger: z.string().describe("From the repository's root."),
});
export type ScanRejection = z.infer<typeof scanRejectionSchema>;

/** It is JSON data. */
interface ScanFixTask extends FixManner {
  scanned: string;
  findings: ScanFinding[];
  areNamed: boolean;
}

export const scanFixWorkflow: Workflow<ScanFixTask, ScanFixResult> = {
  name: "scan-fix",
  roles: FIX_ROLES,
  async run(run, task) {
    const source = {
      findings: task.findings.map((finding) => ({ ...fromJson(finding), reason: null })),
      reviewed: { git: run.git, commit: task.scanned },
      records: null,
      whyLeft: ({ proof }: Pick<ScanFinding, "proof">) =>
        proof || task.areNamed ? null : "no refuter has confirmed it",
    };
    const fixes = await fixAll(run, source, task);
    return { ...run.notes.outcome(), fixes };
  },
};

export async function fixScanFindings(
  options: OptionsOf<typeof scanFixOptions> & RunOptions = {},
): Promise<RunEnd<ScanFixResult>> {
  const repository = await openRepository(options.cwd ?? ".");
  const { root, git, head } = repository;
  const scan = await openScan(repository, options.from);
  if (!(await findCommit(git, scan.commit)))
    throw new SignalboxError(
      `This clone lacks ${scan.commit.slice(0, 12)}, which was scanned. Fetch it, or scan again.`,
    );
  const rejected = new Set((await readLedger(readerOf(root), LEDGER)).map((row) => row.finding_id));
  const named = unique((options.ids ?? []).map((id) => requireFinding(scan, id)));
  const findings = named.length > 0 ? named : newFindings(scan).filter(({ finding_id }) => !rejected.has(finding_id));

  return withTreeRequest(repository, null, async (request) => {
    const sources = { root, config: request.config, paths: findings.flatMap(({ paths }) => paths) };
    const commands = await withCommitFiles(git, head, (files) => resolveCommands({ ...sources, files }, options));
    const task = { ...mannerOf(commands, options), scanned: scan.commit, findings, areNamed: named.length > 0 };
    if (task.commit) await requireCommittable(git, head, request.commit);
    return startRun(scanFixWorkflow, { ...request, options: task, identity: [task, request.commit] }, options);
  });
}

/** Turns a finding down for good: no later scan reports or files it. */
export async function rejectScanFinding(options: OptionsOf<typeof scanRejectOptions>): Promise<ScanRejection> {
  const reason = options.reason.trim();
  if (!reason) throw new SignalboxError("The reason is empty. Say why with --reason, since later scans read it.");
  const repository = await openRepository(options.cwd ?? ".");
  if (repository.bare) throw new SignalboxError("This repository has no working tree. Run this in a checkout.");
  const scan = await openScan(repository, options.from);
  const finding = requireFinding(scan, options.id);
  const { finding_id, file, line, description: claim, fingerprint, issue_number } = finding;
  const entry = {
    finding_id,
    file,
    line,
    claim,
    reason,
    round: null,
    deferred: false,
    fingerprint,
    commit: scan.commit,
  };
  const folder = await resolveSafely(repository.root, LEDGER_FOLDER);
  await withLock(sharedLock(folder), { activity: `writing ${LEDGER}` }, () => addToLedger(folder, LEDGER, entry));
  const notes = new OutcomeNotes();
  if (issue_number) notes.warn(`Issue #${issue_number} is about this finding, and is left as it is.`);
  return { ...notes.outcome(), finding, ledger: LEDGER };
}

async function openScan({ root, prefix }: Repository, given: string | undefined): Promise<ScanResult> {
  const bytes = given && (await readNamedFile(resolve(root, prefix, given)));
  if (bytes) {
    const file = await parseJsonFile(given, bytes, "Give what `signalbox scan --json` printed.");
    return requireValid(file, scanResultSchema, (key) => `${key || "the scan"} is missing or wrong`);
  }
  const run = (await storedRuns()).find(({ id, record }) => {
    const hasEnded = record.status === "complete" || record.status === "incomplete";
    return record.workflow === "scan" && hasEnded && (given ? id === given : record.root === root);
  });
  if (run) return readResult<ScanResult>(run);
  throw new SignalboxError(
    given
      ? `${given} is neither a file nor a finished scan. \`signalbox runs\` lists them.`
      : "This repository has no finished scan. Run `signalbox scan` first, or give its JSON with --from.",
  );
}

function requireFinding(scan: ScanResult, id: string): ScanFinding {
  const standing = [...scan.opened, ...scan.would_open, ...scan.review_only, ...scan.duplicates];
  const matching = (list: ScanFinding[]) =>
    list.filter(({ finding_id }) => id && finding_id.startsWith(id.toLowerCase()));
  const [found, ...others] = matching(standing);
  if (found && others.length === 0) return found;
  if (found) throw new SignalboxError(`${others.length + 1} findings start with ${id}. Give more of the id.`);
  const [dropped] = matching(scan.dropped);
  if (dropped)
    throw new SignalboxError(`The scan dropped ${dropped.finding_id} (${dropped.why}). Name another finding.`);
  const known = standing.slice(0, 12).map(({ finding_id }) => finding_id);
  const more = standing.length > known.length ? " and more" : "";
  throw new SignalboxError(`The scan has no finding ${id}. It has ${known.join(", ") || "none"}${more}.`);
}
