import type { z } from "zod";
import { addToLedger } from "../../project/review-ledger.ts";
import { SignalboxError } from "../../system/errors.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { outcomeSchema } from "../../system/outcome-schema.ts";
import { isOpen, type ReviewFinding, type Route } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { knownFindingSchema, resultSchema } from "../result.ts";
import { LEDGER_FILE } from "../rounds.ts";
import { amendFinding, notOpen, openRound, type RoundOptions } from "./stored-round.ts";

export interface RejectOptions extends RoundOptions {
  reason: string;
  /** It is real, but not for this change, so `scan` may still file it. */
  defer?: boolean | undefined;
}

/** A finding after a person's decision, and what its round now comes to. */
export const decisionResultSchema = outcomeSchema.extend({
  ...resultSchema.pick({ round: true, clean: true, approved: true, recommendation: true }).shape,
  finding: knownFindingSchema,
});
export type DecisionResult = z.infer<typeof decisionResultSchema>;

/** Turns a finding down for good: in its round, and in the ledger that every later round is given. */
export async function rejectFinding(id: string, options: RejectOptions): Promise<DecisionResult> {
  const reason = options.reason.trim();
  if (!reason) throw new SignalboxError("The reason is empty. Say why with --reason, since later rounds read it.");
  const { rounds, round } = await openRound(options);
  const deferred = options.defer ?? false;
  const amended = await amendFinding(rounds, { round: round.round, id }, async (finding) => {
    if (!isOpen(finding) && finding.disposition !== "rejected-with-reason") throw notOpen(finding);
    const { finding_id, file, line, claim, fingerprint } = finding;
    const place = { finding_id, file, line, claim, reason, round: round.round };
    const ledger = `${rounds.path ?? rounds.folder}/${LEDGER_FILE}`;
    await addToLedger(rounds.folder, ledger, { ...place, deferred, fingerprint, commit: round.branch_commit });
    const said = deferred ? `Deferred: ${reason}` : reason;
    return { disposition: "rejected-with-reason", reason: said, proof: null, route: null, escalation: null };
  });
  return decided(amended);
}

/** Says who mends a finding, in place of the route that the station chose. */
export async function routeFinding(id: string, route: Route, options: RoundOptions = {}): Promise<DecisionResult> {
  const { rounds, round } = await openRound(options);
  const amended = await amendFinding(rounds, { round: round.round, id }, (finding) => {
    if (!isOpen(finding)) throw notOpen(finding);
    return { route };
  });
  return decided(amended);
}

function decided({ finding, round: result }: { finding: ReviewFinding; round: ReviewResult }): DecisionResult {
  const { round, clean, approved, recommendation } = result;
  return { ...new OutcomeNotes().outcome(), round, clean, approved, recommendation, finding };
}
