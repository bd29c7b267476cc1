import { unique } from "../system/collections.ts";
import { withoutSharedSecrets } from "./cite.ts";
import type { Scan } from "./context.ts";
import { askMatcher, describeFinding } from "./dedupe/matcher.ts";
import { byPriority, type Candidate, type Claim, isCandidate, placeOf, setAside, withSaneSeverity } from "./finding.ts";
import { matcherOf, type Policy } from "./plan/policy.ts";

/** Leaves one candidate for each defect. */
export async function aggregate(scan: Scan, findings: Claim[]): Promise<Claim[]> {
  return mergeRivals(scan, await sift(scan, findings));
}

/** What needs no model: secrets, tiers, the confidence filter, severity sanity and plain repeats. */
export async function sift(scan: Scan, findings: Claim[]): Promise<Claim[]> {
  const tierOf = await tiers(scan.brief.policy);
  const filtered = (await withoutSharedSecrets(findings, scan.files)).map((finding) =>
    filter({ ...withSaneSeverity(finding), tier: tierOf(finding.paths) }),
  );
  return collapseRepeats(filtered);
}

async function tiers(policy: Policy): Promise<(paths: string[]) => Claim["tier"]> {
  const [isHighRisk, isDoc] = await Promise.all([matcherOf(policy.tier3), matcherOf(policy.docs)]);
  return (paths) => (paths.some(isHighRisk) ? 3 : paths.every(isDoc) ? 1 : 2);
}

export function passesConfidenceFilter({ severity, confidence, type }: Claim): boolean {
  if (severity === "nit" || severity === "low-confidence") return false;
  return confidence === "high" || (confidence === "medium" && type === "security");
}

function filter(finding: Claim): Claim {
  if (!isCandidate(finding) || passesConfidenceFilter(finding)) return finding;
  if (finding.severity === "nit") return setAside(finding, "nit", "it is a nit");
  const level = finding.severity === "low-confidence" ? "low" : finding.confidence;
  return setAside(finding, "confidence", `its scanner's confidence is ${level}`);
}

/** Of findings with one path, line and type, or with one fingerprint, the weightiest that can be filed stays. */
export function collapseRepeats(findings: Claim[]): Claim[] {
  const ordered = findings.toSorted((a, b) => Number(isCandidate(b)) - Number(isCandidate(a)) || byPriority(a, b));
  const firsts = new Map<string, Claim>();
  return ordered.map((finding) => {
    if (!isCandidate(finding) && finding.reason !== "confidence") return finding;
    const { finding_id, file, line, type } = finding;
    const keys = line === null ? [finding_id] : [finding_id, JSON.stringify([file, line, type])];
    const first = keys.map((key) => firsts.get(key)).find(Boolean);
    if (!first) {
      const copy = { ...finding };
      for (const key of keys) firsts.set(key, copy);
      return copy;
    }
    if (line !== null && line !== first.line) first.other_lines = unique([...first.other_lines, line]);
    return asRepeatOf(first, finding);
  });
}

/** A defect can be reported from both ends when it spans two areas, and under two types from the same lines. */
function mergeRivals(scan: Scan, findings: Claim[]): Promise<Claim[]> {
  const candidates = findings.filter(isCandidate);
  const mergeOne = async (finding: Candidate) => {
    const rivals = candidates.slice(0, candidates.indexOf(finding)).filter((other) => mayBeOneDefect(finding, other));
    const records = rivals.map((other) => ({ id: other.finding_id, text: JSON.stringify(describeFinding(other)) }));
    const match = await askMatcher(scan, "areas", finding, records);
    if (match.status === "unknown") return setAside(finding, "match_unknown", "it may repeat another finding");
    const first = match.status === "same" && rivals.find(({ finding_id }) => finding_id === match.id);
    return first ? asRepeatOf(first, finding) : finding;
  };
  return scan.run.all(findings.map((finding) => (isCandidate(finding) ? mergeOne(finding) : finding)));
}

function mayBeOneDefect(a: Candidate, b: Candidate): boolean {
  if (a.job !== b.job) return a.paths.includes(b.file) || b.paths.includes(a.file);
  const startsWithin = ({ line }: Candidate, other: Candidate) =>
    line !== null && other.line !== null && other.line <= line && line <= (other.end_line ?? other.line);
  return a.file === b.file && (startsWithin(a, b) || startsWithin(b, a));
}

function asRepeatOf(first: Claim, finding: Claim): Claim {
  return setAside(finding, "repeat", `it repeats the finding at ${placeOf({ ...first, other_lines: [] })}`);
}
