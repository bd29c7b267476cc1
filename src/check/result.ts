import { z } from "zod";
import { quotedCodeSchema } from "../drift/grounds.ts";
import { changedFilesSchema } from "../drift/specs/changed-files.ts";
import { DRIFT_KINDS } from "../project/drift-kinds.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";

/** A reference in a doc that held when it was written and does not hold now. */
const docFindingSchema = z.object({
  commit: z.string().nullable().describe("Null for changes that are not committed yet."),
  date: z.string().nullable(),
  subject: z.string().nullable(),
  file: z.string(),
  line: z.number(),
  column: z.number(),
  kind: z.enum([...DRIFT_KINDS, "prose"]),
  reference: z.string().describe("As the doc spells it. For `prose`, the sentence."),
  name: z.string().describe("The bare identifier, or the path as the repository had it."),
  change: z.enum(["removed", "renamed", "moved", "changed", "deprecated", "dead"]).describe("`dead` never held."),
  source_file: z.string().describe("The file that held it."),
  renamed_to: z.string().nullable().describe("The new name. That of a file or a folder is its path from the root."),
  replacement: z.string().nullable().describe("What the doc would say in place of `reference`."),
  moved_to: z.string().nullable().describe("The file that now holds a definition which left its own."),
  value: z.string().nullable().describe("For `value`, the literal that the constant has now."),
  fixable: z.boolean().describe("Whether `fix` rewrites it."),
  message: z.string(),
  evidence: quotedCodeSchema.optional().describe("For `prose`: the code that shows the sentence to be wrong."),
  excerpts: z
    .object({
      doc: z.object({ first_line: z.number(), text: z.string() }),
      doc_url: z.string().nullable().describe("Null without a remote on GitHub."),
      change: z
        .object({ old: z.string(), new: z.string() })
        .nullable()
        .describe("Lines of `source_file`, around the commit."),
      commit_url: z.string().nullable(),
    })
    .optional()
    .describe("With --excerpts, and when a page is written."),
});
export type DocFinding = z.infer<typeof docFindingSchema>;

const ruledFindingSchema = docFindingSchema.extend({
  rule: z.string().describe("The name of the rule that doubts or drops it."),
  why: z.string(),
});

export type RuledFinding = z.infer<typeof ruledFindingSchema>;

export const baselineEntrySchema = z.object({
  file: z.string(),
  kind: z.string(),
  reference: z.string(),
  dead_link: z.boolean().optional().describe("Only --dead-links finds it."),
});
export type BaselineEntry = z.infer<typeof baselineEntrySchema>;

const judgementSchema = z.object({
  verdict: z.enum(["holds", "broken", "unclear"]),
  reason: z.string(),
  evidence: quotedCodeSchema.nullable().describe("Null only when the verdict is unclear."),
});
export type Judgement = z.infer<typeof judgementSchema>;

const specDriftSchema = z.object({
  spec_id: z.string(),
  drift_type: z.enum(["content_changed", "anchor_orphaned", "anchor_missing"]),
  severity: z.enum(["high", "medium", "low"]),
  affected_files: z.array(z.string()).describe("As the spec's anchors name them."),
  summary: z.string(),
  changes: z.array(
    z.object({
      file: z.string().describe("As the anchor names it."),
      definition: z.string().nullable(),
      commit: z.string().nullable(),
      renamed_to: z.string().nullable(),
      current_file: z.string().describe("The file's name now, or when it was deleted."),
      line: z
        .number()
        .nullable()
        .describe(
          "Where the definition starts in `current_file`. Null for a whole file, and for code that has left it.",
        ),
    }),
  ),
  judgement: judgementSchema.nullable().describe("Null unless an agent judged it."),
});
export type SpecDrift = z.infer<typeof specDriftSchema>;

/** ShadowRepo's check result. */
const specCheckSchema = z.object({
  checked_at: z.string(),
  git_range: z.string(),
  changed_files: changedFilesSchema,
  drifts: z.array(specDriftSchema),
  held: z
    .array(specDriftSchema)
    .nullable()
    .describe("The drifts whose specs an agent found to hold. They are not in `drifts`. Null when none was asked."),
  new_file_gaps: z.array(z.string()),
  stats: z.object({
    files_changed: z.number(),
    specs_affected: z.number(),
    new_files_unanchored: z.number(),
    orphaned_anchors: z.number(),
  }),
});
export type SpecCheck = z.infer<typeof specCheckSchema>;

export const checkResultSchema = outcomeSchema.extend({
  specs: specCheckSchema.nullable().describe("Null without `.shadowrepo/`."),
  docs: z
    .array(docFindingSchema)
    .describe("The page means the thing, and the project has lost it. Only these fail a check."),
  possible: z.array(ruledFindingSchema).describe("Findings with evidence on one side only."),
  suppressed: z.array(ruledFindingSchema).describe("Findings that a rule, a comment, a filter or the baseline drops."),
  docs_unread: z.array(z.string()).describe("Files in a doc format that is not read."),
  fixed: z.array(docFindingSchema).describe("The findings that `fix` rewrote. They are not in `docs`."),
  diff: z.string().optional().describe("With --fix --dry-run: what --fix would change."),
  baseline: z
    .object({
      file: z.string(),
      written: z.boolean(),
      obsolete: z.array(baselineEntrySchema).describe("Entries with no finding. Only a check of everything lists any."),
    })
    .optional(),
  prose: z
    .object({
      sections: z.number().describe("Those whose code changed, and one for each possible finding."),
      cached: z.number().describe("How many of them an earlier run had judged."),
      unread: z.number().describe("How many no job was answered for, as when the budget ran out."),
      unclear: z.array(z.object({ file: z.string(), line: z.number(), reason: z.string() })),
    })
    .optional()
    .describe("With --prose."),
  docs_checked: z.number().nullable().describe("Null when only specs were asked for."),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export type CheckPhase = "reading the repository" | "checking specs" | "reading docs" | "reading history";
