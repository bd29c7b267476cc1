import type { Consent } from "../../project/keel/consent.ts";
import type { Outcome } from "../../system/outcome.ts";
import type { PlanOptions } from "../options.ts";
import type { AreaSummary } from "../result.ts";
import { type ScanContract, scanContract } from "./contract.ts";
import { planJobs, sizeOf, totalByArea } from "./jobs.ts";
import { aim, orient } from "./orient.ts";

export interface ScanPlan extends Outcome {
  contract: {
    schema_version: "keel.command-contract.v1";
    command: "regression";
    scan_contract: ScanContract;
    operator_consent: Consent;
  };
  commit: string;
  base_branch: string;
  /** Null when the local branch is canonical. */
  remote: string | null;
  areas: AreaSummary[];
  /** One for each scanner. Refuters and matchers depend on what is found. */
  jobs: { name: string; area: string; files: string[] }[];
}

/** What a scan with these options would read, and whether it has consent. No agent is asked. */
export async function planScan(options: PlanOptions = {}): Promise<ScanPlan> {
  const orientation = await orient(options);
  const { repository, policy, consent, notes } = orientation;
  const { target, selection } = await aim(orientation, options);
  const { jobs, skipped, warnings } = await planJobs(repository.git, target.commit, policy, selection);
  for (const { what, why } of skipped) notes.skipped(what, why);
  for (const warning of warnings) notes.warn(warning);
  return {
    contract: {
      schema_version: "keel.command-contract.v1",
      command: "regression",
      scan_contract: scanContract(orientation, target.branch),
      operator_consent: consent,
    },
    commit: target.commit,
    base_branch: target.branch,
    remote: target.remote,
    areas: totalByArea(jobs.map(sizeOf)),
    jobs: jobs.map(({ name, area, files }) => ({ name, area, files: files.map(({ path }) => path) })),
    ...notes.outcome(),
  };
}
