import { z } from "zod";
import { PHASES } from "../project/keel/activity.ts";
import { consentSchema, SCOPES } from "../project/keel/consent.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { findingSchema, type ScanFinding } from "./finding.ts";

export const areaSummarySchema = z.object({
  name: z.string(),
  files: z.number(),
  lines: z.number(),
  jobs: z.number(),
});
export type AreaSummary = z.infer<typeof areaSummarySchema>;

/** An area whose scanner gave no answer, or left files unread. */
export const openQuestionSchema = z.object({
  area: z.string(),
  job: z.string(),
  why: z.string(),
  files: z.array(z.string()),
});
export type OpenQuestion = z.infer<typeof openQuestionSchema>;

export const issueTextSchema = z.object({
  title: z.string(),
  body: z.string(),
  labels: z.array(z.string()),
});
export type IssueText = z.infer<typeof issueTextSchema>;

/** A finding with the issue that is, or would be, filed for it. */
const scanIssueSchema = findingSchema.extend({
  ...issueTextSchema.shape,
  url: z.string().nullable(),
});
export type ScanIssue = z.infer<typeof scanIssueSchema>;

const handoffSchema = z.object({
  issue_number: z.number(),
  url: z.string().nullable(),
  approved_mutation_scopes: z.array(z.enum(SCOPES)),
  status: z
    .enum(["pending", "done", "failed", "interrupted"])
    .describe(
      "`pending` is for you to hand over. `interrupted` was started and did not end, and is never started again.",
    ),
  exit_code: z.number().nullable(),
  output: z.string().nullable().describe("The end of what the delegate printed."),
});
export type Handoff = z.infer<typeof handoffSchema>;

/** Each raw finding is in exactly one of the five lists, or else saved in the shard's file. */
export const scanResultSchema = outcomeSchema.extend({
  codename: z.string(),
  live: z.boolean(),
  commit: z.string(),
  base_branch: z.string(),
  remote: z.string().nullable().describe("Null when the local branch is canonical."),
  behind: z.number().describe("Commits of the scanned branch that the user's HEAD lacks."),
  repository: z.string().nullable().describe("`owner/name` on GitHub."),
  consent: consentSchema,
  phases: z.array(z.object({ phase: z.enum(PHASES), at: z.string() })),
  areas: z.array(areaSummarySchema),
  reused_jobs: z.number().describe("Scanner jobs that an earlier scan's answer stood in for."),
  open_questions: z.array(openQuestionSchema),
  duplicates_checked: z.boolean().describe("False when existing issues could not be listed in full, and for a shard."),
  funnel: z.object({
    raw_findings: z.number(),
    after_confidence_filter: z.number(),
    duplicates_skipped: z.number(),
    promoted_regressions: z.number(),
    issues_opened: z.number(),
    ship_handoffs: z.number(),
  }),
  severities: z
    .object({ blocker: z.number(), major: z.number(), minor: z.number() })
    .describe("Of `would_open` and `opened`."),
  would_open: z.array(scanIssueSchema).describe("In a live scan, those that a failure kept from being filed."),
  opened: z.array(scanIssueSchema),
  duplicates: z.array(findingSchema),
  review_only: z.array(findingSchema),
  dropped: z.array(findingSchema),
  handoffs: z.array(handoffSchema),
  saved: z
    .object({ file: z.string(), shard: z.string(), candidates: z.number() })
    .nullable()
    .describe("With `save`: the file, and how many candidates it holds for the merge."),
});
export type ScanResult = z.infer<typeof scanResultSchema>;

/** What is real, and has been neither filed nor declined before. */
export function newFindings({ would_open, opened, review_only }: ScanResult): ScanFinding[] {
  const isHeld = ({ reason }: ScanFinding) => reason === "security_held" || reason === "max_issues";
  return [...opened, ...would_open, ...review_only.filter(isHeld)];
}
