import { squeeze } from "../../findings/citation.ts";
import { type Fingerprint, renamesBetween } from "../../findings/fingerprint.ts";
import { findSameDefect } from "../../findings/match.ts";
import type { Finding } from "../finding.ts";
import type { Round } from "./context.ts";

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
 * word. The same lines can hold two defects, so any other case is the matcher's.
 */
export async function recall<R extends Recorded>(
  round: Round,
  place: string,
  finding: Finding,
  records: R[],
  describe: (record: R) => string,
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

  const { finding_id, file, line, quote, claim, trigger } = finding;
  const candidates = near.map((record, index) => ({ id: `${place}-${index + 1}`, text: describe(record) }));
  const match = await findSameDefect(
    round.run,
    `${place}/${finding_id}`,
    { finding_id, file, line, quote, claim, trigger },
    candidates,
  );
  return match.status === "same" ? (near[candidates.findIndex(({ id }) => id === match.id)] ?? null) : null;
}

export function describeRecord({ file, line, claim, fingerprint }: Recorded): string {
  const definition = fingerprint?.definition ? `, in ${fingerprint.definition}` : "";
  return `${file ?? "In an unknown file"}${line ? `:${line}` : ""}${definition}: ${claim ?? "(its claim was not kept)"}`;
}
