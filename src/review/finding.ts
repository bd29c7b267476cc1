import { z } from "zod";
import { probeSchema } from "../findings/probe.ts";

/** The gravest first. */
export const SEVERITIES = ["BLOCKER", "MAJOR", "MINOR", "NIT", "INFO"] as const;
export const ROUTES = ["human", "auto-fix", "runner-fix"] as const;
export const DISPOSITIONS = ["confirmed", "unverified", "rejected-with-reason", "duplicate-of", "debunked"] as const;

export type Severity = (typeof SEVERITIES)[number];
export type Route = (typeof ROUTES)[number];

const text = z.string().nullable();
const line = z.number().int().nullable();

export const findingSchema = z.looseObject({
  /** `<direction>-<BLK|MAJ|MIN|NIT|INF>-<n>`. It names a finding within one round only. */
  finding_id: z.string(),
  direction: z.string(),
  /** Who raised it: a lane, the search for leftovers, a missing standard, or an earlier round's probe that still fails. */
  source: z.enum(["lane", "leftover", "standards", "earlier-round"]),
  /** The lane, as `<direction>[-<chunk>]-lane<i>`. */
  raised_by: z.string().optional(),
  severity: z.enum(SEVERITIES),
  file: z.string(),
  /** In the version that `side` names. Null when `quote` is a requirement, or code that an earlier round cited and is gone. */
  line,
  end_line: line,
  side: z.enum(["head", "base", "requirement"]),
  quote: z.string(),
  /** The cited lines with a few around them, from the file itself. */
  excerpt: z.object({ first_line: z.number().int(), text: z.string() }).nullable(),
  claim: z.string(),
  trigger: text,
  /** In words. The edits of a proved fix are in `probe.fix`. */
  fix: z.string(),
  evidence: z.string(),
  disposition: z.enum(DISPOSITIONS),
  /** Why it has that disposition. */
  reason: text,
  duplicate_of: text,
  merged_from: z.array(z.string()),
  /** Null unless it is confirmed. */
  proof: z.enum(["executed", "read"]).nullable(),
  origin: z.enum(["introduced", "preexisting", "unknown"]),
  /** Null unless it is confirmed or unverified. */
  route: z.enum(ROUTES).nullable(),
  /** The last probe that was run. It is a proof only with `proof: "executed"`. */
  probe: probeSchema.nullable(),
  probe_result: z
    .object({
      status: z.enum(["proved", "passes", "inconclusive"]),
      why: z.string(),
      /** For a proof, the failure at the head. */
      output: z.string(),
      /** For a proof, what it printed with its fix. */
      fixed_output: text,
    })
    .nullable(),
  /** Null when its citation was invented. */
  fingerprint: z.object({ type: z.string(), file: z.string(), definition: text, code: z.string() }).nullable(),
  /** Against earlier rounds. `returned` is the oscillation guard: it is confirmed again after its fix was applied. */
  history: z.enum(["new", "carried", "returned"]).nullable(),
  /** The finding of an earlier round that it is again. */
  continues: z.object({ round: z.number().int(), finding_id: z.string() }).optional(),
  /** The commit of the range that wrote the cited line, and the lowest branch of a stack that has it. */
  introduced_in: z.object({ commit: z.string(), branch: text }).nullable(),
  /** Why an unverified finding must be seen first. */
  escalation: text,
  /** A lasting check that would catch its whole class. */
  permanent_check: text,
  /** Set once `review fix` has put its fix in the working tree. */
  fix_applied: z.boolean(),
});

/** Without the index signature by which a newer release's keys pass. */
type Known<T> = { [Key in keyof T as string extends Key ? never : Key]: T[Key] };

/** One claim, and what became of it. */
export type Finding = Known<z.infer<typeof findingSchema>>;

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

/** It is in the review: neither turned down nor merged into another. */
export function isOpen({ disposition }: Finding): boolean {
  return disposition === "confirmed" || disposition === "unverified";
}

/** It counts against the change. */
export function stands(finding: Finding): boolean {
  return isOpen(finding) && finding.origin !== "preexisting";
}

export function placeOf({ file, line }: Pick<Finding, "file" | "line">): string {
  return line === null ? file : `${file}:${line}`;
}
