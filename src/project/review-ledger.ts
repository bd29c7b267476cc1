import { mkdir } from "node:fs/promises";
import { readInside, writeInside } from "../system/files.ts";
import { redactData } from "../text/redact.ts";
import type { ReadFile } from "./config.ts";
import { isRecord, parseJsonFile, textIn } from "./data-file.ts";

/** What a finding is about, with none of its wording and no line number. */
export interface Fingerprint {
  /** A review's direction, or a scan's class. */
  type: string;
  file: string;
  /** The enclosing definition, with its owner. */
  definition: string | null;
  /** A hash of the cited lines that formatting does not change. */
  code: string;
}

/** A finding that a person turned down. Other tools write fewer fields, so most can be null. */
export interface LedgerEntry {
  finding_id: string;
  file: string | null;
  line: number | null;
  claim: string | null;
  reason: string;
  round: number | null;
  date: string | null;
  /** Real, but not for that change. */
  deferred: boolean;
  fingerprint: Fingerprint | null;
  /** The commit that was reviewed, from which renames can be followed. */
  commit: string | null;
}

const LEDGER = /^plans\/.+\/reviews\/rejected\.json$/;
const REMEDY = "Correct the ledger, which is a list of rejected findings.";

/** The rows as they are stored. None when there is no such file. */
export async function readLedgerRows(read: ReadFile, path: string): Promise<Record<string, unknown>[]> {
  const bytes = await read(path);
  if (!bytes) return [];
  const file = await parseJsonFile(path, bytes, REMEDY);
  if (!Array.isArray(file.value)) throw file.errorAt([], "expected a list");
  return file.value.map((row, index) => {
    if (isRecord(row)) return row;
    throw file.errorAt([index], "expected an object");
  });
}

export async function readLedger(read: ReadFile, path: string): Promise<LedgerEntry[]> {
  return (await readLedgerRows(read, path)).map(toEntry);
}

/** Deciding on a finding again replaces that decision. No other row is ever changed. The caller holds the folder's lock. */
export async function addToLedger(folder: string, shownAs: string, entry: Omit<LedgerEntry, "date">): Promise<void> {
  const rows = await readLedgerRows(() => readInside(folder, "rejected.json"), shownAs);
  const row: Record<string, unknown> = redactData({ ...entry, date: new Date().toISOString().slice(0, 10) });
  const earlier = rows.find((one) => ["finding_id", "round", "claim"].every((key) => one[key] === row[key]));
  if (earlier) Object.assign(earlier, row);
  else rows.push(row);
  await mkdir(folder, { recursive: true });
  await writeInside(folder, "rejected.json", `${JSON.stringify(rows, null, 2)}\n`);
}

/** What every ledger among `paths` rejects as no defect. A deferred finding is a real one, so it is left out. */
export async function rejectedInReviews(
  read: ReadFile,
  paths: Iterable<string>,
): Promise<(LedgerEntry & { ledger: string })[]> {
  const ledgers = [...paths].filter((path) => LEDGER.test(path)).sort();
  const entries = await Promise.all(
    ledgers.map(async (ledger) => (await readLedger(read, ledger)).map((entry) => ({ ...entry, ledger }))),
  );
  return entries.flat().filter((entry) => !entry.deferred);
}

function whole(value: unknown): number | null {
  return /^\d+$/.test(String(value)) ? Number(value) : null;
}

function toEntry(row: Record<string, unknown>): LedgerEntry {
  return {
    finding_id: textIn(row.finding_id) ?? "",
    file: textIn(row.file)?.replaceAll("\\", "/").replace(/^\.\//, "") ?? null,
    line: whole(row.line) || null,
    claim: textIn(row.claim),
    reason: textIn(row.reason) ?? "",
    round: whole(row.round),
    date: textIn(row.date),
    deferred: row.deferred === true,
    fingerprint: toFingerprint(row.fingerprint),
    commit: textIn(row.commit),
  };
}

export function toFingerprint(value: unknown): Fingerprint | null {
  if (!isRecord(value)) return null;
  const [type, file, code] = [value.type, value.file, value.code].map(textIn);
  return type && file && code ? { type, file, definition: textIn(value.definition), code } : null;
}
