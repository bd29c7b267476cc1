import type { ReadFile } from "../config.ts";
import { asRecord, isRecord, parseJsonFile } from "../data-file.ts";

export const ACCEPTED_FILE = ".shadowrepo/accepted.json";
const FORMAT_VERSION = 1;

/** The state in which a person saw each changed part: by the anchor's file, then by the part's name. */
export type AcceptedCode = Record<string, Record<string, string>>;

export interface Acceptance {
  accepted_at: string;
  commit: string;
  anchors: AcceptedCode;
}

/** The file as it is stored. Keys that this release does not know are kept. */
export interface Acceptances {
  format_version: number;
  specs: Record<string, unknown>;
}

export async function readAcceptances(read: ReadFile): Promise<Acceptances> {
  const bytes = await read(ACCEPTED_FILE);
  if (!bytes) return { format_version: FORMAT_VERSION, specs: {} };
  const file = await parseJsonFile(ACCEPTED_FILE, bytes, "Correct the file, or delete it and accept the specs again.");
  const { value } = file;
  if (isRecord(value) && value.format_version !== FORMAT_VERSION) {
    throw file.errorAt(
      ["format_version"],
      `this signalbox reads format ${FORMAT_VERSION}; a newer one may read this file`,
    );
  }
  if (!isRecord(value) || !isRecord(value.specs)) throw file.errorAt(["specs"], "expected an object of specs");
  return { ...value, format_version: FORMAT_VERSION, specs: value.specs };
}

export function acceptedState({ specs }: Acceptances, specId: string, file: string, part: string): unknown {
  return [specId, "anchors", file, part].reduce<unknown>(
    (value, key) => (isRecord(value) ? value[key] : undefined),
    specs,
  );
}

/** The new content of the file. Specs are sorted, so that acceptances on two branches merge cleanly. Null removes one. */
export function withAcceptances(stored: Acceptances, added: Map<string, Acceptance | null>): string {
  const specs = new Map(Object.entries(stored.specs));
  for (const [id, acceptance] of added) {
    const earlier = specs.get(id);
    if (!acceptance) specs.delete(id);
    else specs.set(id, { ...asRecord(earlier), ...acceptance });
  }
  const sorted = Object.fromEntries([...specs].sort(([a], [b]) => (a < b ? -1 : 1)));
  return `${JSON.stringify({ ...stored, specs: sorted }, null, 2)}\n`;
}
