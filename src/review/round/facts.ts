import { UNCONFINED_WARNING } from "../../runs/drive.ts";
import type { Run } from "../../runs/run.ts";
import { count } from "../../text/terminal.ts";
import type { Finding } from "../finding.ts";
import type { PreparedReview } from "../plan/prepared.ts";
import { REVIEW_VERSION, type RoundFacts } from "../result.ts";
import { newClaim } from "./claims.ts";
import { isTraceable } from "./screen.ts";

const NOT_RUN = { status: "skipped", detail: "there is nothing to review", output: null } as const;

/** Passes on to the run what planning left out. */
export function noteOmissions({ notes }: Run, prepared: PreparedReview): void {
  for (const { what, why } of prepared.not_checked) notes.notChecked(what, why);
  for (const { what, why } of prepared.skipped) notes.skipped(what, why);
  for (const warning of prepared.warnings) notes.warn(warning);
  const untraceable = prepared.ledger.filter((entry) => !isTraceable(entry)).length;
  if (untraceable > 0) {
    notes.warn(
      `The ledger has ${count(untraceable, "entry", "entries")} with no file and no claim, which nothing can match.`,
    );
  }
}

export function missingStandards({ missing_standards }: PreparedReview): Finding[] {
  return missing_standards.map(({ path, named_in }) =>
    newClaim({
      direction: "code-style",
      source: "standards",
      severity: "BLOCKER",
      file: named_in,
      side: "requirement",
      quote: path,
      claim: `${path} is named as a source of standards and is not there, so the change was not held to it.`,
      fix: `Restore ${path}, or take it out of ${named_in}.`,
      disposition: "confirmed",
      reason: "The commit has no such file.",
      proof: "read",
      route: "human",
    }),
  );
}

/** The facts of a round that has no number yet. With nothing established, it had nothing to review. */
export async function factsOf(
  run: Run,
  prepared: PreparedReview,
  established: Partial<RoundFacts> = {},
): Promise<RoundFacts> {
  const { plan, rounds, base_commit, head_commit, branch_commit, tree, pull_request: pull, fail_on } = prepared;
  const date = await run.step("date", async () => new Date().toISOString().slice(0, 10));
  const { findings = [], head_health } = established;
  const ranCode =
    findings.some(({ probe }) => probe) || Object.values(head_health ?? {}).some(({ status }) => status !== "skipped");
  if (ranCode && !run.workspace.sandboxed) run.notes.warn(UNCONFINED_WARNING);
  return {
    ...run.notes.outcome(),
    version: REVIEW_VERSION,
    run_id: run.id,
    ...(run.partName && { run_part: run.partName }),
    round: null,
    slug: rounds.slug,
    date,
    base_commit,
    head_commit,
    branch_commit,
    tree,
    pull_request: pull && { repo: pull.repository, number: pull.number },
    plan,
    fail_on,
    findings,
    resolved: [],
    coverage_gaps: [],
    lane_notes: [],
    base_health: { build: NOT_RUN, tests: NOT_RUN },
    head_health: { build: NOT_RUN, tests: NOT_RUN },
    definition_of_done: [],
    intentional_deviations: [],
    follows_clean_round: false,
    handoff_json: "",
    handoff_md: "",
    ...established,
  };
}
