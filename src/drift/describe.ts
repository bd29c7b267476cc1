import type { CommitNote } from "../git/view.ts";
import { truncate } from "../text/terminal.ts";
import type { Drift } from "./claim.ts";
import type { Reference } from "./reference.ts";

const NOUNS: Drift["kind"][] = ["script", "key", "parameter", "command"];

/** `in 3f2a1c9 (2026-03-02, "Split config loading")` */
export function inCommit({ commit, date, subject }: CommitNote): string {
  return commit ? `in ${commit.slice(0, 7)} (${date}, "${truncate(subject ?? "", 72)}")` : "in uncommitted changes";
}

/** What happened to the thing that a reference names: `parseConfig was renamed to loadConfig`. */
export function describeDrift(reference: Reference, drift: Drift): string {
  const written = reference.text;
  const { kind, change, successor, movedTo } = drift;
  const subject =
    kind === "output" ? `the output "${truncate(written, 60)}"` : NOUNS.includes(kind) ? `${kind} ${written}` : written;
  const oldValue = reference.kind === "value" ? reference.literal : written;
  if (kind === "requirement")
    return `${drift.file} needs ${drift.name} ${drift.value} now, and stopped taking ${written}`;
  if (change === "changed") return `${subject} changed from ${oldValue} to ${drift.value}`;
  if (change === "deprecated") return `${subject} was deprecated${successor ? ` in favour of ${successor.text}` : ""}`;
  if (change === "dead") return `${subject} has led nowhere since it was written`;
  if (change === "moved" && successor) return `${subject} should be ${successor.text} since this page moved`;
  if (change === "moved") return `${subject} was moved from ${drift.file} to ${movedTo}`;
  if (successor) return `${subject} was renamed to ${successor.text}${movedTo ? ` (now in ${movedTo})` : ""}`;
  if (kind === "link" && drift.name !== drift.file) return `${subject} leads to a heading that was removed`;
  if (kind === "link" && written.startsWith("#"))
    return `${subject} led to a heading of ${drift.name}, which was deleted`;
  const isFile = kind === "path" || kind === "link";
  if (isFile) return `${subject}${written.replace(/\/$/, "") === drift.name ? "" : ` (${drift.name})`} was deleted`;
  // With `Class.method`, it may be the class that went.
  const gone = kind === "symbol" && !written.endsWith(drift.name) ? `${drift.name} (in ${written})` : subject;
  return `${gone} was removed from ${drift.file}`;
}
