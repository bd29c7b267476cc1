import type { LedgerEntry } from "../../project/review-ledger.ts";
import { type Finding, isOpen } from "../finding.ts";
import type { Attribution } from "../plan/prepared.ts";
import { attribute } from "../plan/stack.ts";
import { turnDown } from "./claims.ts";
import type { Round } from "./context.ts";
import { describeRecord, recall } from "./recall.ts";

/** Says who wrote the cited line, and turns down what a lower branch has mended or a person has rejected. */
export async function screen(round: Round, claim: Finding): Promise<Finding> {
  if (!isOpen(claim)) return claim;
  const { introduced_in, fixed_on } = await attributionOf(round, claim);
  const finding = { ...claim, introduced_in };
  if (fixed_on) {
    return turnDown(
      finding,
      "debunked",
      `${fixed_on}, lower in the stack, has changed this line since. Rebase onto it.`,
    );
  }

  const describe = (entry: LedgerEntry) => `${describeRecord(entry)}\nRejected because: ${entry.reason}`;
  const entry = await recall(round, "ledger", finding, round.prepared.ledger.filter(isTraceable), describe);
  if (!entry) return finding;
  const when = entry.round ? ` in round ${entry.round}` : "";
  return turnDown(
    finding,
    "rejected-with-reason",
    `${entry.deferred ? "Deferred" : "Rejected"}${when}: ${entry.reason}`,
  );
}

/** A leftover's line is one that the change did not touch, and there can be hundreds. */
async function attributionOf({ run, prepared }: Round, { source, file, line, side }: Finding): Promise<Attribution> {
  if (source === "leftover") return { introduced_in: null, fixed_on: null };
  const place = { file, line, side };
  return run.step("attribute", () => attribute(run.git, prepared, place), { input: place });
}

/** Some tools keep only an id and a reason, and an id means nothing outside its round. */
export function isTraceable({ file, claim }: LedgerEntry): boolean {
  return file !== null || claim !== null;
}
