import { findSameDefect, type Match, type Candidate as MatchCandidate } from "../../findings/match.ts";
import matcherPrompt from "../../findings/matcher.md";
import { SignalboxError } from "../../system/errors.ts";
import type { Scan } from "../context.ts";
import { type Candidate, placeOf } from "../finding.ts";

export const SHOWN_TO_MATCHER = 8;

/** What a matcher is told of a finding. A refuter changes none of it, so a question asked twice is one job. */
export function describeFinding({ type, paths, line, fingerprint, quote, claim, fix }: Candidate) {
  const { file, definition } = fingerprint;
  return { type, file, line, definition, paths, quote, description: claim, suggested_fix: fix };
}

/** Which of the records, if any, describes the finding's defect. `among` names the kind of record. */
export async function askMatcher(
  { run, cache }: Scan,
  among: string,
  finding: Candidate,
  records: MatchCandidate[],
): Promise<Match> {
  if (records.length === 0) return { status: "new" };
  const described = describeFinding(finding);
  const slot = cache.slot<Match>("matcher", [matcherPrompt, described, records]);
  const kept = await slot.read();
  if (kept) return kept;
  try {
    await run.requireAgent();
  } catch (error) {
    // A merge needs no agent until now, and the findings that need none can still be filed.
    if (!(error instanceof SignalboxError)) throw error;
    run.notes.notChecked(`duplicates of ${placeOf(finding)}`, error.message);
    return { status: "unknown" };
  }
  const match = await findSameDefect(run, `${among}/${finding.finding_id}`, described, records);
  if (match.status !== "unknown") await slot.write(match);
  return match;
}
