import { join } from "node:path";
import type { CommitFiles } from "../../git/commit-files.ts";
import { lessonsFor } from "../../project/lessons.ts";
import { type LedgerEntry, readLedger } from "../../project/review-ledger.ts";
import { readShadowRepo, type Spec } from "../../project/shadowrepo/specs.ts";
import { digest } from "../../runs/keys.ts";
import { onError, SignalboxError } from "../../system/errors.ts";
import { readInside } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { isUnder } from "../../text/paths.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import { LEDGER_FILE, type Rounds } from "../rounds.ts";
import type { Guidance } from "./prepared.ts";
import type { Rules } from "./rules.ts";

interface Sources {
  rules: Rules;
  rounds: Rounds;
  pull: PullRequest | null;
  head: CommitFiles;
  /** The reviewed files, under their old and new paths. */
  paths: string[];
  notes: OutcomeNotes;
}

/** What the repository has learnt before this round. A damaged ledger stops it, since rejections would come back. */
export async function readMemory(sources: Sources): Promise<Pick<Guidance, "ledger" | "lessons" | "specs">> {
  const { rules, paths, notes } = sources;
  const orNone = (what: string) => (error: unknown) => {
    if (!(error instanceof SignalboxError)) throw error;
    notes.warn(`Lanes get no ${what}: ${error.message}`);
    return [];
  };
  const [ledger, lessons, specs] = await Promise.all([
    readRejections(sources),
    lessonsFor(rules.read, paths, notes.warn).catch(orNone("lessons")),
    anchoredSpecs(rules, paths).catch(orNone("specs")),
  ]);
  return { ledger, lessons, specs };
}

async function readRejections({ rules, rounds, pull, head }: Sources): Promise<LedgerEntry[]> {
  const path = rounds.path === null ? join(rounds.folder, LEDGER_FILE) : `${rounds.path}/${LEDGER_FILE}`;
  const onDisk = () => readLedger(() => readInside(rounds.folder, LEDGER_FILE), path);
  if (!pull) return onDisk();
  // The working tree may be the pull request's own. Only rows that it does not bring along were written here.
  const planted = await readLedger(head.read, path).catch(onError(SignalboxError, () => null));
  const isLinked = head.entries.has(path) && (await head.read(path)) === null;
  const atBase = await readLedger(rules.read, path);
  const known = new Set([...(planted ?? []), ...atBase].map(digest));
  const local = planted && !isLinked ? (await onDisk()).filter((entry) => !known.has(digest(entry))) : [];
  return [...atBase, ...local, ...pull.rejections];
}

async function anchoredSpecs(rules: Rules, paths: string[]): Promise<Spec[]> {
  const found = await readShadowRepo(rules.read, (path) => paths.includes(path));
  const isAnchored = ({ anchors }: Spec) => anchors.some(({ file }) => paths.some((path) => isUnder(file, path)));
  return "specs" in found ? found.specs.filter(isAnchored) : [];
}
