import { redactedJson } from "../text/redact.ts";
import type { RunParts } from "./exchange.ts";
import { JobFiles } from "./job-files.ts";
import { digest } from "./keys.ts";

const placeOf = (key: string) => key.slice(0, key.lastIndexOf("-"));

/** The key under which an earlier release asked the same job in other words, so that its answer is not paid for twice. */
export async function findReworded(
  { run, journal }: RunParts,
  key: string,
  input: unknown,
  commit: string,
): Promise<string | null> {
  if (journal.jobs.has(key)) return key;
  const asStored = digest(JSON.parse(redactedJson(input ?? null)));
  for (const earlier of [...journal.jobs.keys()].filter((one) => placeOf(one) === placeOf(key))) {
    const offer = await new JobFiles(run.folder, earlier).readOffer();
    if (offer?.commit === commit && digest(offer.job.input) === asStored) return earlier;
  }
  return null;
}
