import { z } from "zod";
import { probeSchema } from "../findings/probe.ts";

export const TYPES = [
  "logic",
  "null-safety",
  "concurrency",
  "deprecated-api",
  "security",
  "performance",
  "missing-tests",
  "misconfiguration",
] as const;

/** Most severe first, each with what it means to a scanner and to a refuter. */
export const SEVERITIES = {
  blocker: "ordinary use loses or corrupts data, breaks a main feature, or lets an attacker in",
  major: "a supported input or state gives a wrong result, a crash, a hang or a leak",
  minor: "the harm is small or rare, or there is an easy way around it",
};

/** A scanner may also use the last two, which are never filed. */
export const REPORTED_SEVERITIES = ["blocker", "major", "minor", "low-confidence", "nit"] as const;
export const CONFIDENCES = ["high", "medium", "low"] as const;

/** Why a finding is not filed, by the list that it is then in. */
const REASONS = {
  dropped: ["nit", "citation", "repeat", "debunked"],
  review_only: ["confidence", "out_of_scope", "unverified", "match_unknown", "security_held", "max_issues"],
  duplicates: ["open", "twin", "not_planned", "closed_duplicate", "already_promoted", "just_closed", "rejected"],
} as const;

const line = z.int().positive().nullable();
const issueNumber = z.int().positive().nullable();

export const findingSchema = z.object({
  finding_id: z.string().describe("The same in every scan while the fingerprint is."),
  area: z.string(),
  job: z.string().describe("The scanner job that reported it."),
  type: z.enum(TYPES),
  severity: z.enum(REPORTED_SEVERITIES),
  confidence: z.enum(CONFIDENCES),
  tier: z.literal([1, 2, 3]).describe("3 in a high-risk path, 1 in docs alone, else 2."),
  file: z.string().describe("Where the quote stands. It is the first of `paths`."),
  line,
  end_line: line,
  other_lines: z
    .array(z.int())
    .describe("Further lines of the same definition with the same code and the same defect."),
  paths: z.array(z.string()),
  quote: z.string(),
  description: z.string(),
  justification: z.string(),
  suggested_fix: z.string(),
  fingerprint: z
    .object({ type: z.string(), file: z.string(), definition: z.string().nullable(), code: z.string() })
    .nullable()
    .describe("Null when the citation check failed."),
  verdict: z.enum(["confirmed", "debunked", "unverified"]).nullable().describe("Null when no refuter was asked."),
  proof: z.enum(["executed", "read"]).nullable(),
  probe: probeSchema.nullable().describe('Only with `proof: "executed"`, as is what it printed.'),
  probe_output: z.string().nullable(),
  issue_number: issueNumber.describe("The issue that was opened for it, or that it duplicates."),
  regression_of: issueNumber,
  matched_by: z.enum(["fingerprint", "rule", "matcher"]).nullable(),
  reason: z.enum([...REASONS.dropped, ...REASONS.review_only, ...REASONS.duplicates]).nullable(),
  why: z.string().nullable().describe("The reason in words."),
});

export type ScanFinding = z.infer<typeof findingSchema>;
export type Reason = NonNullable<ScanFinding["reason"]>;

/** A finding that passed the citation check, and that nothing has set aside so far. */
export type Candidate = ScanFinding & { fingerprint: NonNullable<ScanFinding["fingerprint"]>; reason: null };

export function isCandidate(finding: ScanFinding): finding is Candidate {
  return finding.reason === null && finding.fingerprint !== null;
}

/** Findings are never removed from a scan, only given a reason, so the report always adds up. */
export function setAside(finding: ScanFinding, reason: Reason, why: string): ScanFinding {
  return { ...finding, reason, why };
}

export function inList(list: keyof typeof REASONS, { reason }: ScanFinding): boolean {
  return REASONS[list].some((listed) => listed === reason);
}

/** Only high confidence makes a blocker. */
export function withSaneSeverity(finding: ScanFinding): ScanFinding {
  return finding.severity === "blocker" && finding.confidence !== "high" ? { ...finding, severity: "major" } : finding;
}

export function placeOf({ file, line, other_lines }: ScanFinding): string {
  return line === null ? file : `${file}:${[line, ...other_lines].join(",")}`;
}

/** Most severe first, then the riskiest and the surest. It never depends on which job ended first. */
export function byPriority(a: ScanFinding, b: ScanFinding): number {
  const byText = (field: "file" | "type" | "description") => Number(a[field] > b[field]) - Number(a[field] < b[field]);
  return (
    REPORTED_SEVERITIES.indexOf(a.severity) - REPORTED_SEVERITIES.indexOf(b.severity) ||
    b.tier - a.tier ||
    Number(b.proof === "executed") - Number(a.proof === "executed") ||
    CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) ||
    byText("file") ||
    (a.line ?? 0) - (b.line ?? 0) ||
    byText("type") ||
    byText("description")
  );
}
