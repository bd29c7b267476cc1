import { z } from "zod";
import { blockers, looksForBugs } from "../conclude.ts";
import type { ReviewResult } from "../result.ts";
import { NOT_FOR_APPROVAL } from "../wording.ts";
import { whyLeft } from "./fix.ts";

/** Why a loop ended. `reason` is a sentence for a person. */
export const stopSchema = z.object({
  stopped: z.enum(["approved", "empty", "incomplete", "returned", "needs-person", "no-fix", "max-rounds"]),
  reason: z.string(),
});
export type Stop = z.infer<typeof stopSchema>;

/** The last round is never followed by fixes, since nothing would review them. */
export function nextMove(round: ReviewResult, isLast: boolean): Stop | "review" | "fix" {
  if (round.round === null) return { stopped: "empty", reason: "There is nothing to review." };
  if (!round.complete) return { stopped: "incomplete", reason: `Round ${round.round} is incomplete.` };
  if (round.approved) return { stopped: "approved", reason: "Two rounds in a row were clean." };
  const findings = blockers(round);
  for (const finding of findings.toSorted(
    (a, b) => Number(b.history === "returned") - Number(a.history === "returned"),
  )) {
    const why = whyLeft(finding, round, false);
    const stopped = finding.history === "returned" ? "returned" : "needs-person";
    if (why) return { stopped, reason: `${finding.finding_id} is not fixed, because ${why}.` };
  }
  if (!round.clean && findings.length === 0) {
    return { stopped: "needs-person", reason: "The change breaks the build or the tests, and no finding says how." };
  }
  if (round.clean && !looksForBugs(round.plan)) return { stopped: "needs-person", reason: NOT_FOR_APPROVAL };
  if (isLast) return { stopped: "max-rounds", reason: "It reached --max-rounds without approval." };
  return round.clean ? "review" : "fix";
}
