import { findCommit } from "../../git/repository.ts";
import type { Scan } from "../context.ts";
import { type Candidate, type Claim, type Reason, setAside } from "../finding.ts";
import type { KnownIssue } from "./known-issues.ts";
import { askMatcher, SHOWN_TO_MATCHER } from "./matcher.ts";
import type { Recogniser } from "./recogniser.ts";

interface Hit {
  issue: KnownIssue;
  by: Claim["matched_by"];
}

/** The finding as a duplicate, as a promoted regression, or as new. The run's own issues are not compared. */
export async function compareWithIssues(scan: Scan, recogniser: Recogniser, known: KnownIssue[]): Promise<Claim> {
  const finding = { ...recogniser.finding, regression_of: null, matched_by: null };
  const issues = known.filter(({ state, marker }) => state !== "void" && marker?.run !== scan.run.id);
  const byFingerprint = issues.filter((issue) => recogniser.matchesFingerprint(issue));
  const hits: Hit[] = [
    ...byFingerprint.map((issue) => ({ issue, by: "fingerprint" as const })),
    ...issues.filter((issue) => recogniser.matchesRule(issue)).map((issue) => ({ issue, by: "rule" as const })),
  ];
  const outcome = await outcomeOf(scan, finding, withSuccessors(hits, issues));
  if (outcome.reason !== null) return outcome;

  // Before a closed issue is promoted, somebody may have reported the defect's return in their own words.
  const others = hits.length > 0 ? issues.filter(({ state }) => state === "open") : issues;
  const shortlist = recogniser.likeliest(others, SHOWN_TO_MATCHER).sort((a, b) => a.number - b.number);
  for (let shown = shortlist, found = outcome; ; ) {
    const records = shown.map(({ number, title, body }) => ({ id: String(number), text: `${title}\n\n${body}` }));
    const match = await askMatcher(scan, "issues", finding, records);
    if (match.status === "unknown") return setAside(finding, "match_unknown", "it may duplicate an existing issue");
    const issue = match.status === "same" && shown.find(({ number }) => String(number) === match.id);
    if (!issue) return found;
    found = await outcomeOf(scan, finding, withSuccessors([{ issue, by: "matcher" }], issues));
    if (found.reason !== null) return found;
    shown = shown.filter(({ state }) => state === "open");
  }
}

/** An issue that was filed as a regression of a match is a match too. */
function withSuccessors(hits: Hit[], issues: KnownIssue[]): Hit[] {
  const all = new Map(hits.map((hit) => [hit.issue.number, hit]));
  for (const { issue: earlier, by } of all.values()) {
    const successors = issues.filter((issue) => issue.regressionOf === earlier.number && !all.has(issue.number));
    for (const issue of successors) all.set(issue.number, { issue, by });
  }
  return [...all.values()].sort((a, b) => a.issue.number - b.issue.number);
}

/** An open issue settles it. Else the latest closure does, and one as a duplicate only when there is no other. */
async function outcomeOf(scan: Scan, finding: Candidate, hits: Hit[]): Promise<Claim> {
  const hit =
    hits.find(({ issue }) => issue.state === "open") ??
    hits.findLast(({ issue }) => issue.state !== "duplicate") ??
    hits.at(-1);
  if (!hit) return finding;
  const { issue, by } = hit;
  const skip = (reason: Reason, why: string) =>
    setAside({ ...finding, issue_number: issue.number, matched_by: by }, reason, `#${issue.number} ${why}`);
  if (issue.state === "open") return skip("open", "is open");
  if (issue.state === "not_planned") return skip("not_planned", "was closed as not planned");
  if (issue.state === "duplicate") return skip("closed_duplicate", "was closed as a duplicate");
  const { fetchedAt, target } = scan.brief;
  if ([fetchedAt, target.supersededAt].some((time) => Date.parse(issue.closedAt ?? "") > Date.parse(time ?? ""))) {
    return skip("just_closed", "was closed after the scanned commit was read or superseded, so a later one may fix it");
  }
  if (issue.regressionOf !== null && !(await hasComeBack(scan, finding, issue))) {
    return skip("already_promoted", `was filed as a regression of #${issue.regressionOf}, and closed too`);
  }
  return { ...finding, regression_of: issue.number, matched_by: by };
}

/** Whether history shows the cited code put back since the issue was filed. If not, filing it again would only nag. */
function hasComeBack({ run }: Scan, { file, quote }: Candidate, { marker }: KnownIssue): Promise<boolean> {
  const [longestLine = ""] = quote
    .split("\n")
    .map((line) => line.trim())
    .sort((a, b) => b.length - a.length);
  const look = async () => {
    const then = marker && (await findCommit(run.git, marker.commit));
    if (!then) return false;
    const range = `${then}..${run.commit}`;
    const commits = await run.git.records(["log", "-z", "--format=%H", `-S${longestLine}`, range, "--", file]);
    // One commit took it out, and another put it back.
    return commits.length >= 2;
  };
  return run.step("come-back", look, { input: [file, longestLine, marker?.commit] });
}
