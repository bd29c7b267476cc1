import { z } from "zod";
import { CATEGORIES, RECOVERY_OUTCOMES } from "../project/context-index/categories.ts";
import { CONFIDENCES } from "../project/context-index/heuristic-file.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { preflightReportSchema } from "./preflight/report.ts";
import { STALL_KINDS, transcriptSummarySchema } from "./transcript/summary.ts";

const evidenceSummarySchema = z.object({
  packet: z.enum(["found", "reconstructed", "missing"]),
  reports: z
    .array(z.object({ source: z.string(), status: z.string().nullable() }))
    .describe("Blockers and reports, each with the status that it states."),
  spec: z.string().nullable(),
  error_output: z.boolean(),
  changed_files: z.array(z.string()).nullable().describe("Null outside a git repository."),
  looked_for: z.array(z.enum(STALL_KINDS)).optional().describe("The stalls that a transcript was searched for."),
});

const diagnosisSchema = z.object({
  category: z.enum(CATEGORIES).nullable().describe("Null when no evidence points to any category."),
  confidence: z.enum(CONFIDENCES),
  evidence: z.array(z.string()),
  action: z.string(),
  decided_by: z.enum(["rules", "agent", "user"]),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

/** What is proposed or, once confirmed, was done. */
const correctionSchema = z.object({
  details: z.array(z.string()).describe("What the user has to see to decide, such as the two sides of a conflict."),
  guidance: z.string().nullable().describe("What the resumed agent is told. Null while that waits for an answer."),
  edit: z.object({ path: z.string(), text: z.string(), applied: z.boolean() }).nullable(),
  fix: z
    .object({
      command: z.string().nullable(),
      verify_command: z.string().nullable(),
      folder: z.string(),
      ran: z.boolean(),
      verified: z.boolean().nullable(),
    })
    .nullable()
    .describe("`verified` is null until the failed command has run again."),
  done: z.array(z.string()).describe("What was done, a sentence each."),
  files: z.array(z.string()).describe("The files that the correction wrote."),
});
export type Correction = z.infer<typeof correctionSchema>;

/** A category that the records name three times or more. */
const recoveryPatternSchema = z.object({
  category: z.enum(CATEGORIES),
  count: z.number(),
  causes: z.array(z.object({ cause: z.string(), count: z.number() })),
  recommendation: z.string(),
});
export type RecoveryPattern = z.infer<typeof recoveryPatternSchema>;

export const recoverResultSchema = outcomeSchema.extend({
  status: z
    .enum(["not_stuck", "unconfirmed", "pending", "blocked", "ready"])
    .describe(
      "`unconfirmed`: nothing was written. `pending`: the correction waits for what `needs` lists. `blocked`: the preflight or the tool fix failed. `ready`: the agent can resume.",
    ),
  task: z
    .object({
      id: z.string(),
      title: z.string(),
      plan: z.string(),
      specialist: z.string().nullable(),
      depends_on: z.array(z.string()),
    })
    .nullable(),
  evidence: evidenceSummarySchema,
  transcript: transcriptSummarySchema.nullable(),
  preflight: preflightReportSchema.nullable().describe("Null when neither spec nor plan declares infrastructure."),
  diagnosis: diagnosisSchema.nullable(),
  correction: correctionSchema.nullable(),
  needs: z
    .array(z.object({ flag: z.string(), question: z.string() }))
    .describe("The questions that are still open, each with the flag that answers it."),
  resume: z
    .object({ command: z.string().nullable(), prompt: z.string() })
    .nullable()
    .describe("`command` is null for work with neither a plan nor a transcript."),
  record: z.string().nullable().describe("The path of the recovery record."),
  outcome: z.enum(RECOVERY_OUTCOMES).nullable(),
  patterns: z.array(recoveryPatternSchema),
  heuristic: z
    .object({ id: z.string(), scope: z.string(), confidence: z.enum(CONFIDENCES), contradicts: z.array(z.string()) })
    .nullable(),
});
export type RecoverResult = z.infer<typeof recoverResultSchema>;
