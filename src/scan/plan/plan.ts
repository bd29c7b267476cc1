import { z } from "zod";
import { consentSchema } from "../../project/keel/consent.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import type { PlanOptions } from "../options.ts";
import { areaSummarySchema } from "../result.ts";
import { scanContract, scanContractSchema } from "./contract.ts";
import { planJobs, sizeOf, totalByArea } from "./jobs.ts";
import { aim, orient } from "./orient.ts";

export const scanPlanSchema = outcomeSchema.extend({
  contract: z.object({
    schema_version: z.literal("keel.command-contract.v1"),
    command: z.literal("regression"),
    scan_contract: scanContractSchema,
    operator_consent: consentSchema,
  }),
  commit: z.string(),
  base_branch: z.string(),
  remote: z.string().nullable().describe("Null when the local branch is canonical."),
  areas: z.array(areaSummarySchema),
  jobs: z
    .array(z.object({ name: z.string(), area: z.string(), files: z.array(z.string()) }))
    .describe("One for each scanner. Refuters and matchers depend on what is found."),
});
export type ScanPlan = z.infer<typeof scanPlanSchema>;

/** What a scan with these options would read, and whether it has consent. No agent is asked. */
export async function planScan(options: PlanOptions = {}): Promise<ScanPlan> {
  const orientation = await orient(options);
  const { repository, policy, consent, notes } = orientation;
  const { target, selection } = await aim(orientation, options);
  const { jobs, skipped, warnings } = await planJobs(repository.git, target.commit, policy, selection);
  notes.add({ skipped, warnings });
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
