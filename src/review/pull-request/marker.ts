import { z } from "zod";
import { parseJson } from "../../project/data-file.ts";
import { toFingerprint } from "../../project/review-ledger.ts";

const markedSchema = z.object({
  finding_id: z.string(),
  file: z.string(),
  line: z.number().nullable(),
  claim: z.string(),
  round: z.number(),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  fingerprint: z.unknown().transform(toFingerprint),
});

/** What a posted finding carries unseen, so that a later run with no files of ours can tell what was said. */
export type Marked = z.infer<typeof markedSchema>;

const markerSchema = z.object({ version: z.literal(1), key: z.string(), findings: z.array(markedSchema) });

export type Marker = Omit<z.infer<typeof markerSchema>, "version">;

/** Goes first in a body. Outside text never comes first, so it cannot pass for a marker. */
export function writeMarker(marker: Marker): string {
  return `<!-- signalbox:review ${Buffer.from(JSON.stringify({ version: 1, ...marker })).toString("base64")} -->`;
}

export function readMarker(body: string | null): Marker | null {
  const encoded = /^<!-- signalbox:review ([\w+/=]+) -->/.exec(body ?? "")?.[1];
  return markerSchema.safeParse(parseJson(Buffer.from(encoded ?? "", "base64").toString())).data ?? null;
}
