import type { GitHub } from "../../github/client.ts";
import { type Issue, listIssues } from "../../github/issues.ts";
import { readScanMarker } from "../../github/scan-marker.ts";
import { Trust } from "../../github/trust.ts";
import { mapLimited } from "../../system/collections.ts";
import { redact } from "../../text/redact.ts";
import type { Comparable, Recogniser } from "./recogniser.ts";

const KEPT_BODY_LENGTH = 4000;
/** More than a matcher is shown, since some turn out to have been closed by a stranger. */
const KEPT_PER_FINDING = 24;
const CLOCK_SLACK_MS = 10 * 60_000;
const REGRESSION_LINE = /^regression-of: #(\d+)\s*$/m;

/** An existing issue that may be about one of the findings. */
export interface KnownIssue extends Comparable {
  url: string;
  /** `void` counts for nothing: it was closed by a stranger, or by us as a twin. */
  state: "open" | "completed" | "not_planned" | "duplicate" | "void";
  closedAt: string | null;
  /** Ours to close if it is a twin. One that a person reopened is not. */
  isOurs: boolean;
  regressionOf: number | null;
}

export interface KnownIssues {
  issues: KnownIssue[];
  /** Whatever changed after this time may be missing. Null when there was no issue: GitHub lists none "since 1970". */
  asOf: string | null;
}

/**
 * Reads every issue, or every one that changed since `earlier`, and keeps those that bear on the recognisers. Search would
 * be cheaper, but its index lags and it caps its results. Throws `GitHubError` unless it reached the last page.
 */
export async function readKnownIssues(
  github: GitHub,
  recognisers: Recogniser[],
  earlier?: KnownIssues,
): Promise<KnownIssues> {
  const started = Date.now();
  const trust = await Trust.of(github);
  const known = new Map(earlier?.issues.map((issue) => [issue.number, issue]));
  const related: (KnownIssue & { raw: Issue })[] = [];
  let newest = 0;
  for await (const page of listIssues(github, { state: "all", since: earlier?.asOf ?? undefined })) {
    for (const raw of page) {
      newest = Math.max(newest, Date.parse(raw.updated_at ?? raw.created_at));
      known.delete(raw.number);
      const issue = await describe(raw, trust);
      const bears = (recogniser: Recogniser) => recogniser.closeness(issue) > 0;
      if (issue.regressionOf !== null || recognisers.some(bears)) related.push({ ...issue, raw });
    }
  }

  const kept = new Set([
    ...related.filter(({ regressionOf }) => regressionOf !== null),
    ...recognisers.flatMap((recogniser) => [
      ...related.filter((issue) => recogniser.matchesFingerprint(issue) || recogniser.matchesRule(issue)),
      ...recogniser.likeliest(related, KEPT_PER_FINDING),
    ]),
  ]);
  await mapLimited([...kept], 4, async ({ raw, ...issue }) => {
    const isVoid = issue.state !== "open" && (issue.marker?.twin_of !== undefined || !(await trust.trustsClosure(raw)));
    known.set(issue.number, isVoid ? { ...issue, state: "void" } : issue);
  });
  return {
    issues: [...known.values()].sort((a, b) => a.number - b.number),
    // The newest change bounds it by the server's clock, in case ours runs ahead.
    asOf: newest === 0 ? (earlier?.asOf ?? null) : timestamp(Math.min(started, newest) - CLOCK_SLACK_MS),
  };
}

const timestamp = (time: number) => new Date(time).toISOString().replace(/\.\d+/, "");

async function describe(raw: Issue, trust: Trust): Promise<KnownIssue> {
  const body = raw.body ?? "";
  const marker = readScanMarker(body);
  const regressionOf = REGRESSION_LINE.exec(body.slice(-200))?.[1];
  const isTrusted = (marker !== null || regressionOf !== undefined) && (await trust.trustsAuthor(raw));
  // Text that no reader of the issue sees must not stand in for a report.
  const visible = body.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
  return {
    number: raw.number,
    url: raw.html_url,
    title: redact(raw.title),
    body: redact(visible).trim().slice(0, KEPT_BODY_LENGTH),
    labels: raw.labels.map((label) => (typeof label === "string" ? label : label.name)),
    marker: isTrusted ? marker : null,
    regressionOf: isTrusted && regressionOf ? Number(regressionOf) : null,
    state: stateOf(raw),
    closedAt: raw.closed_at,
    isOurs: trust.isOurs(raw) && raw.state_reason !== "reopened",
  };
}

function stateOf({ state, state_reason }: Issue): KnownIssue["state"] {
  if (state === "open") return "open";
  return state_reason === "not_planned" || state_reason === "duplicate" ? state_reason : "completed";
}
