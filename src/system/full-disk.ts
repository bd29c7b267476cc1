import { statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { attempt, hasCode, SignalboxError } from "./errors.ts";
import { isInside } from "./files.ts";
import { knownStateFolders } from "./state-folder.ts";

const GITS_WORDING = /No space left on device|quota exceeded|Out of diskspace/i;
const NEARLY_NOTHING = 1_000_000;

/** The error in one line with its remedy, if a full disk lies behind it. Any write may meet one, so it is told here, once. */
export function asFullDisk(error: unknown): SignalboxError | null {
  const chain: Error[] = [];
  for (let link = error; link instanceof Error && !chain.includes(link); link = link.cause) chain.push(link);
  const gitSaysSo = (link: Error) => "stderr" in link && GITS_WORDING.test(String(link.stderr));
  const cause = chain.findLast((link) => hasCode(link, "ENOSPC", "EDQUOT") || gitSaysSo(link));
  const states = knownStateFolders();
  // A write to an open file names no path, and git may say only that it could not write.
  const full = [...states, process.cwd(), tmpdir()].find(isFull);
  if (!cause && !(full && chain.some(({ name }) => name === "GitError"))) return null;
  const folder = cause && "path" in cause && typeof cause.path === "string" ? dirname(cause.path) : full;
  const state = folder && states.find((one) => isInside(one, folder));
  const how = state ? " (`signalbox runs clean` removes old runs and caches)" : "";
  return new SignalboxError(
    `The disk${folder ? ` that holds ${state ?? folder}` : ""} is full. Free some space${how}, then run this again or resume the run.`,
    { cause: error },
  );
}

function isFull(folder: string): boolean {
  const disk = attempt(() => statfsSync(folder));
  return !!disk && (disk.bavail * disk.bsize < NEARLY_NOTHING || (disk.files > 0 && disk.ffree === 0));
}
