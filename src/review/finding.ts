import { z } from "zod";
import { findingSchema as sharedSchema } from "../findings/finding.ts";

/** The gravest first. */
export const SEVERITIES = ["BLOCKER", "MAJOR", "MINOR", "NIT", "INFO"] as const;
export const ROUTES = ["human", "auto-fix", "runner-fix"] as const;
export const DISPOSITIONS = ["confirmed", "unverified", "rejected-with-reason", "duplicate-of", "debunked"] as const;

export type Severity = (typeof SEVERITIES)[number];
export type Route = (typeof ROUTES)[number];

const text = z.string().nullable();

export const findingSchema = z.looseObject({
  ...sharedSchema.shape,
  finding_id: z.string().describe("`<direction>-<BLK|MAJ|MIN|NIT|INF>-<n>`. It names a finding within one round only."),
  direction: z.string(),
  source: z
    .enum(["lane", "leftover", "standards", "earlier-round"])
    .describe(
      "Who raised it: a lane, the search for leftovers, a missing standard, or an earlier round, whose probe still fails or whose verdict is kept.",
    ),
  raised_by: z
    .string()
    .optional()
    .describe("The lane, as `<direction>[-<chunk>]-lane<i>`, and `-more` for its follow-up."),
  severity: z.enum(SEVERITIES),
  side: z.enum(["head", "base", "requirement"]),
  excerpt: z
    .object({ first_line: z.number().int(), text: z.string() })
    .nullable()
    .describe("The cited lines with a few around them, from the file itself."),
  evidence: z.string(),
  disposition: z.enum(DISPOSITIONS),
  reason: text.describe("Why it has that disposition."),
  duplicate_of: text,
  merged_from: z.array(z.string()),
  origin: z.enum(["introduced", "preexisting", "unknown"]),
  route: z.enum(ROUTES).nullable().describe("Null unless it is confirmed or unverified."),
  probe_result: z
    .object({
      status: z.enum(["proved", "passes", "inconclusive"]),
      why: z.string(),
      output: z.string().describe("For a proof, the failure at the head."),
      fixed_output: text.describe("For a proof, what it printed with its fix."),
    })
    .nullable(),
  history: z
    .enum(["new", "carried", "returned"])
    .nullable()
    .describe(
      "Against earlier rounds. `returned` is the oscillation guard: it is confirmed again after its fix was applied.",
    ),
  continues: z
    .object({ round: z.number().int(), finding_id: z.string() })
    .optional()
    .describe("The finding of an earlier round that it is again."),
  introduced_in: z
    .object({ commit: z.string(), branch: text })
    .nullable()
    .describe("The commit of the range that wrote the cited line, and the lowest branch of a stack that has it."),
  escalation: text.describe("Why an unverified finding must be seen first."),
  permanent_check: text.describe("A lasting check that would catch its whole class."),
  fix_applied: z.boolean().describe("Set once `review fix` has put its fix in the working tree."),
});

/** Without the index signature by which a newer release's keys pass. */
type Known<T> = { [Key in keyof T as string extends Key ? never : Key]: T[Key] };

/** One claim, and what became of it. */
export type ReviewFinding = Known<z.infer<typeof findingSchema>>;

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

/** It is in the review: neither turned down nor merged into another. */
export function isOpen({ disposition }: ReviewFinding): boolean {
  return disposition === "confirmed" || disposition === "unverified";
}

/** It counts against the change. */
export function stands(finding: ReviewFinding): boolean {
  return isOpen(finding) && finding.origin !== "preexisting";
}

export { placeOf } from "../findings/finding.ts";
