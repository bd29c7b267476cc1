import type { LedgerEntry } from "../../project/review-ledger.ts";
import { type Finding, isOpen } from "../finding.ts";
import { attribute } from "../plan/stack.ts";
import { turnDown } from "./claims.ts";
import type { Round } from "./context.ts";
import { describeRecord, recall } from "./recall.ts";

/** Says who wrote the cited line, and turns down what a lower branch has mended or a person has rejected. */
export async function screen(round: Round, claim: Finding): Promise<Finding> {
  if (!isOpen(claim)) return claim;
  const { run, prepared } = round;
  const place = { file: claim.file, line: claim.line, side: claim.side };
  const { introduced_in, fixed_on } = await run.step("attribute", () => attribute(run.git, prepared, place), {
    input: place,
  });
  const finding = { ...claim, introduced_in };
  if (fixed_on) {
    return turnDown(
      finding,
      "debunked",
      `${fixed_on}, lower in the stack, has changed this line since. Rebase onto it.`,
    );
  }

  const describe = (entry: LedgerEntry) => `${describeRecord(entry)}\nRejected because: ${entry.reason}`;
  const entry = await recall(round, "ledger", finding, prepared.ledger.filter(isTraceable), describe);
  if (!entry) return finding;
  const when = entry.round ? ` in round ${entry.round}` : "";
  return turnDown(
    finding,
    "rejected-with-reason",
    `${entry.deferred ? "Deferred" : "Rejected"}${when}: ${entry.reason}`,
  );
}

/** Some tools keep only an id and a reason, and an id means nothing outside its round. */
export function isTraceable({ file, claim }: LedgerEntry): boolean {
  return file !== null || claim !== null;
}
