import { squeeze } from "../../findings/citation.ts";
import { statementOf } from "../../findings/finding.ts";
import { type Fingerprint, renamesBetween } from "../../findings/fingerprint.ts";
import { findSameDefect } from "../../findings/match.ts";
import type { LedgerEntry } from "../../project/review-ledger.ts";
import { isOpen } from "../finding.ts";
import type { Attribution } from "../plan/prepared.ts";
import { attribute } from "../plan/stack.ts";
import type { Claim } from "./claims.ts";
import { turnDown } from "./claims.ts";
import type { Round } from "./context.ts";

/** Says who wrote the cited line, and turns down what a lower branch has mended or a person has rejected. */
export async function screen(round: Round, claim: Claim): Promise<Claim> {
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
async function attributionOf({ run, prepared }: Round, { source, file, line, side }: Claim): Promise<Attribution> {
  if (source === "leftover") return { introduced_in: null, fixed_on: null };
  const place = { file, line, side };
  return run.step("attribute", () => attribute(run.git, prepared, place), { input: place });
}

/** Some tools keep only an id and a reason, and an id means nothing outside its round. */
export function isTraceable({ file, claim }: LedgerEntry): boolean {
  return file !== null || claim !== null;
}

/** A defect that was written down before this round: in the ledger, or by an earlier round. */
export interface Recorded {
  file: string | null;
  line: number | null;
  claim: string | null;
  fingerprint: Fingerprint | null;
  /** The commit that was reviewed then. */
  commit: string | null;
}

/** What a file of that commit is called now. */
export async function pathNow({ run, head, prepared }: Round, file: string, commit: string | null): Promise<string> {
  if (head.entries.has(file)) return file;
  const list = async () => (commit ? [...(await renamesBetween(run.git, commit, head.commit))] : []);
  const renamed = new Map(await run.step("renames", list, { input: commit })).get(file);
  return renamed ?? prepared.plan.files.find(({ old_path }) => old_path === file)?.path ?? file;
}

/**
 * The record of the same defect, or null. Code picks the records that could be it, and settles a repeat that is word for
 * word. The same lines can hold two defects, so any other case is the matcher's, or without `mayAsk` a new defect.
 */
export async function recall<R extends Recorded>(
  round: Round,
  place: string,
  finding: Claim,
  records: R[],
  describe: (record: R) => string,
  mayAsk = true,
): Promise<R | null> {
  const now = finding.fingerprint;
  const isSameCode = ({ fingerprint: then }: R) => then?.code === now?.code && then?.definition === now?.definition;
  const near: R[] = [];
  for (const record of records) {
    const file = record.file && (await pathNow(round, record.file, record.commit));
    const isUntraced = !file || (!round.head.entries.has(file) && !round.change.has(file));
    const sharesName = now?.definition != null && record.fingerprint?.definition === now.definition;
    const hasMoved = isSameCode(record) || (sharesName && round.change.has(file ?? ""));
    if (file === finding.file && squeeze(record.claim ?? "") === squeeze(finding.claim)) {
      if (isSameCode(record) || (!record.fingerprint && record.line === finding.line)) return record;
    }
    if (file === finding.file || isUntraced || hasMoved) near.push(record);
  }
  if (!mayAsk) return null;

  const { severity: _, ...statement } = statementOf(finding);
  const candidates = near.map((record, index) => ({ id: `${place}-${index + 1}`, text: describe(record) }));
  const match = await findSameDefect(round.run, `${place}/${finding.finding_id}`, statement, candidates);
  return match.status === "same" ? (near[candidates.findIndex(({ id }) => id === match.id)] ?? null) : null;
}

export function describeRecord({ file, line, claim, fingerprint }: Recorded): string {
  const definition = fingerprint?.definition ? `, in ${fingerprint.definition}` : "";
  return `${file ?? "In an unknown file"}${line ? `:${line}` : ""}${definition}: ${claim ?? "(its claim was not kept)"}`;
}
