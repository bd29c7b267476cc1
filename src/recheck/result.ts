import { z } from "zod";
import { outcomeSchema } from "../system/outcome-schema.ts";

const signalSchema = z.object({
  kind: z.enum(["git-drift", "symbol-missing", "path-missing", "code-changed", "fix-landed", "dep-resolved"]),
  description: z.string(),
  evidence: z.array(z.string()),
  name: z
    .string()
    .nullable()
    .describe("The bare identifier, the path as the repository had it, or the `path:line` that a scan cited."),
  commit: z
    .string()
    .nullable()
    .describe("The commit that did it. Null where there is none, or the change is not committed yet."),
  renamed_to: z.string().nullable(),
});
export type Signal = z.infer<typeof signalSchema>;

export const decisionSchema = z.enum(["proceed", "update", "close", "abort"]);
export type Decision = z.infer<typeof decisionSchema>;

const issueResultSchema = z.object({
  issue_number: z.number().nullable().describe("Null for a Markdown file that gives none."),
  title: z.string(),
  class: z.enum(["clean", "informative", "ambiguous"]),
  blocking: z.boolean(),
  complete: z
    .boolean()
    .describe("False when one of this issue's checks could not run, so that `clean` proves nothing."),
  base_commit: z
    .string()
    .nullable()
    .describe("The commit at which the issue is taken to have been true. Null for one older than the repository."),
  signals: z.array(signalSchema),
  unresolved: z.array(z.string()).describe("What the issue names that is not in the code, and did not leave it since."),
  after_update: z.boolean().describe("Whether this is the pass after an update, which offers no second one."),
  options: z
    .array(decisionSchema)
    .describe("What may be decided. Empty unless the issue is ambiguous and was asked about by itself."),
  decision: decisionSchema.nullable(),
  comment: z.enum(["created", "updated", "unchanged"]).nullable().describe("What was written to GitHub."),
  closed: z.boolean(),
});
export type IssueResult = z.infer<typeof issueResultSchema>;

export const recheckResultSchema = outcomeSchema.extend({
  mode: z.enum(["standalone", "pipeline", "sweep"]),
  judged_against: z
    .object({ branch: z.string(), commit: z.string() })
    .nullable()
    .describe("The base branch and its commit, when the issues were judged against it and not the working tree."),
  results: z.array(issueResultSchema).describe("Most stale first in a sweep."),
});
export type RecheckResult = z.infer<typeof recheckResultSchema>;

export function signal(
  kind: Signal["kind"],
  description: string,
  evidence: string[],
  more: Partial<Signal> = {},
): Signal {
  return { kind, description, evidence, name: null, commit: null, renamed_to: null, ...more };
}

export function classOf(signals: Signal[]): IssueResult["class"] {
  if (signals.length === 0) return "clean";
  return signals.every(({ kind }) => kind === "git-drift") ? "informative" : "ambiguous";
}

/** Whether the work that this check guards should stop. */
export function needsAttention({ results }: RecheckResult): boolean {
  return results.some(({ blocking, decision }) => blocking && decision !== "proceed");
}
