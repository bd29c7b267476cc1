import { z } from "zod";
import { RECOVERY_OUTCOMES } from "../project/context-index/categories.ts";
import { blockerListSchema, transcriptListSchema } from "../recover/candidates.ts";
import { recover } from "../recover/library.ts";
import { outcomeResultSchema, setRecoveryOutcome } from "../recover/record.ts";
import { outcomeReport } from "../recover/report.ts";
import { recoverResultSchema } from "../recover/result.ts";
import { maybeOfRun } from "../runs/result.ts";
import { flag, required } from "../system/options.ts";
import { inform } from "../terminal/print.ts";
import { defineCommand } from "./command.ts";
import { attend, recoverView } from "./recover/attend.ts";
import { flagConflicts, recoverFlags } from "./recover/flags.ts";

export const recoverCommand = defineCommand({
  name: "recover",
  examples: [
    "recover --list",
    "recover --task 3 --report report.md",
    "recover --task 3 --report report.md --yes --dispatch 'claude -p'",
  ],
  options: recoverFlags,
  conflicts: flagConflicts,
  results: {
    recover: maybeOfRun(recoverResultSchema),
    "recover-blockers": blockerListSchema
      .extend({ diagnosis: z.null(), record: z.null(), heuristic: z.null() })
      .describe("When it is not told what is stuck."),
    "recover-list": transcriptListSchema.describe("With --list."),
  },
  ...recoverView,
  workflow: async () => (await import("../recover/agent/workflow.ts")).recoverWorkflow({ inform }),
  run: recover,
  attend,
});

export const outcomeCommand = defineCommand({
  name: "recover outcome",
  summary: "say how a recovery turned out",
  examples: ["recover outcome 2026-05-01-sum-lines resolved"],
  options: {
    record: required(flag.text("<record>", "the record's path or name")),
    outcome: required(flag.choice("<outcome>", "how it turned out", RECOVERY_OUTCOMES)),
  },
  results: { "recover-outcome": outcomeResultSchema },
  report: outcomeReport,
  run: ({ record, outcome, cwd }) => setRecoveryOutcome(record, outcome, cwd),
});

export const commands = [recoverCommand, outcomeCommand];
