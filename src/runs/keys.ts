import { createHash } from "node:crypto";
import { isRecord } from "../project/data-file.ts";

/** A hash of JSON data that does not depend on the order of an object's keys. */
export function digest(value: unknown): string {
  const json = JSON.stringify([value], (_key, item) => {
    if (item instanceof Map || item instanceof Set) throw new TypeError("A Map or Set cannot be part of a key.");
    return isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item;
  });
  return createHash("sha256").update(json).digest("hex");
}

/** A place in the work plus a hash of the facts there. It is safe as a file name, and as a word in a shell. */
export function keyFor(place: string, facts: unknown): string {
  const words = place.toLowerCase().match(/[a-z0-9]+/g) ?? ["job"];
  return `${words.join("-").slice(0, 60).replace(/-$/, "")}-${digest([place, facts]).slice(0, 10)}`;
}

/** What two runs of the same work share. */
export function identityOf(workflow: string, root: string, facts: unknown): string {
  return digest([workflow, root, facts]);
}

export function isKey(text: string): boolean {
  return /^[a-z0-9][a-z0-9-]*$/.test(text);
}
