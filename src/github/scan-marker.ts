import { z } from "zod";
import { attempt } from "../system/errors.ts";

const markerSchema = z.object({
  version: z.literal(1),
  type: z.string(),
  file: z.string(),
  /** The definition around the cited code, as `Owner.name`. */
  definition: z.string().nullable(),
  /** A hash of the cited code, which may hold a secret. The code itself is at `commit`, `file` and these lines. */
  code: z.string(),
  line: z.int().positive().nullable(),
  end_line: z.int().positive().nullable(),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  /** The run that filed the issue, by which it knows its own after a lost reply. */
  run: z.string(),
  /** Set when we closed the issue because another scan had filed the same defect first. */
  twin_of: z.int().optional(),
});

/** What `scan` hides in each issue that it files. Anyone can write one, so check the author before use. */
export type ScanMarker = z.infer<typeof markerSchema>;

const MARKER = /^<!-- signalbox:scan (\{.*\}) -->[ \t\r]*$/gm;

export function writeScanMarker(marker: Omit<ScanMarker, "version">): string {
  const asEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // A path could otherwise end the comment, or its line.
  const json = JSON.stringify({ version: 1, ...marker }).replace(/[<>\u2028\u2029]|-(?=-)/g, asEscape);
  return `<!-- signalbox:scan ${json} -->`;
}

/** Null for a body with no marker, a damaged one, or one of a later version. */
export function readScanMarker(body: string | null): ScanMarker | null {
  return markerSchema.safeParse(attempt(() => JSON.parse(lastMarker(body ?? "")?.[1] ?? ""))).data ?? null;
}

export function replaceScanMarker(body: string, marker: ScanMarker): string {
  const old = lastMarker(body);
  return old ? body.slice(0, old.index) + writeScanMarker(marker) + body.slice(old.index + old[0].length) : body;
}

/** Ours follows the quoted code, which may itself hold such a line. */
function lastMarker(body: string): RegExpExecArray | undefined {
  return [...body.matchAll(MARKER)].at(-1);
}
