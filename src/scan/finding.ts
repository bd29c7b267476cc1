import { z } from "zod";
import { type Finding, findingSchema as sharedSchema } from "../findings/finding.ts";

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

const issueNumber = z.int().positive().nullable();

export const findingSchema = sharedSchema.omit({ claim: true, trigger: true, fix: true }).extend({
  finding_id: z.string().describe("The same in every scan while the fingerprint is."),
  area: z.string(),
  job: z.string().describe("The scanner job that reported it."),
  type: z.enum(TYPES),
  severity: z.enum(REPORTED_SEVERITIES),
  confidence: z.enum(CONFIDENCES),
  tier: z.literal([1, 2, 3]).describe("3 in a high-risk path, 1 in docs alone, else 2."),
  file: z.string().describe("Where the quote stands. It is the first of `paths`."),
  other_lines: z
    .array(z.int())
    .describe("Further lines of the same definition with the same code and the same defect."),
  paths: z.array(z.string()),
  description: z.string(),
  justification: z.string(),
  suggested_fix: z.string(),
  verdict: z.enum(["confirmed", "debunked", "unverified"]).nullable().describe("Null when no refuter was asked."),
  probe_output: z.string().nullable().describe('Only with `proof: "executed"`, as is `probe`.'),
  issue_number: issueNumber.describe("The issue that was opened for it, or that it duplicates."),
  regression_of: issueNumber,
  matched_by: z.enum(["fingerprint", "rule", "matcher"]).nullable(),
  reason: z.enum([...REASONS.dropped, ...REASONS.review_only, ...REASONS.duplicates]).nullable(),
  why: z.string().nullable().describe("The reason in words."),
});

export type ScanFinding = z.infer<typeof findingSchema>;
export type Reason = NonNullable<ScanFinding["reason"]>;

/** A finding while its scan is under way. */
export type Claim = Finding & Omit<ScanFinding, "description" | "justification" | "suggested_fix">;

/** The form in which a scan prints and stores a finding. */
export function asJson({ stage: _, claim, trigger, fix, ...rest }: Claim): ScanFinding {
  return { ...rest, description: claim, justification: trigger ?? "", suggested_fix: fix };
}

export function fromJson({ description, justification, suggested_fix, ...rest }: ScanFinding): Claim {
  const stage = rest.verdict === null ? "claimed" : "judged";
  return { ...rest, stage, claim: description, trigger: justification || null, fix: suggested_fix };
}

/** A finding that passed the citation check, and that nothing has set aside so far. */
export type Candidate = Claim & { fingerprint: NonNullable<Claim["fingerprint"]>; reason: null };

export function isCandidate(finding: Claim): finding is Candidate {
  return finding.reason === null && finding.fingerprint !== null;
}

/** Findings are never removed from a scan, only given a reason, so the report always adds up. */
export function setAside(finding: Claim, reason: Reason, why: string): Claim {
  return { ...finding, reason, why };
}

export function inList(list: keyof typeof REASONS, { reason }: Claim): boolean {
  return REASONS[list].some((listed) => listed === reason);
}

/** Only high confidence makes a blocker. */
export function withSaneSeverity(finding: Claim): Claim {
  return finding.severity === "blocker" && finding.confidence !== "high" ? { ...finding, severity: "major" } : finding;
}

export function placeOf({ file, line, other_lines }: Pick<ScanFinding, "file" | "line" | "other_lines">): string {
  return line === null ? file : `${file}:${[line, ...other_lines].join(",")}`;
}

/** Most severe first, then the riskiest and the surest. It never depends on which job ended first. */
export function byPriority(a: Claim, b: Claim): number {
  const byText = (field: "file" | "type" | "claim") => Number(a[field] > b[field]) - Number(a[field] < b[field]);
  return (
    REPORTED_SEVERITIES.indexOf(a.severity) - REPORTED_SEVERITIES.indexOf(b.severity) ||
    b.tier - a.tier ||
    Number(b.proof === "executed") - Number(a.proof === "executed") ||
    CONFIDENCES.indexOf(a.confidence) - CONFIDENCES.indexOf(b.confidence) ||
    byText("file") ||
    (a.line ?? 0) - (b.line ?? 0) ||
    byText("type") ||
    byText("claim")
  );
}
