import { z } from "zod";
import { type Edit, type Probe, probeSchema } from "./probe.ts";

const line = z.number().int().nullable();

/** A review's JSON and a scan's are each a view of these fields, with more of its own. */
export const findingSchema = z.object({
  finding_id: z.string(),
  file: z.string(),
  line: line.describe("Null when `quote` is a requirement that the code does not meet, or code that is gone."),
  end_line: line,
  quote: z.string(),
  claim: z.string(),
  trigger: z.string().nullable(),
  fix: z.string().describe("In words. The edits of a proved fix are in `probe.fix`."),
  fingerprint: z
    .object({ type: z.string(), file: z.string(), definition: z.string().nullable(), code: z.string() })
    .nullable()
    .describe("Null when its citation was invented."),
  proof: z.enum(["executed", "read"]).nullable().describe("Null unless it is confirmed."),
  probe: probeSchema.nullable().describe('It is a proof only with `proof: "executed"`.'),
});

/** A defect that someone claims, in a review or a scan. Its id stays the same while that works on it. */
export interface Finding extends z.infer<typeof findingSchema> {
  /** `claimed` until code or a second reader has given a verdict. */
  stage: "claimed" | "judged";
  /** On the scale of the command that found it. */
  severity: string;
}

export function placeOf({ file, line }: Pick<Finding, "file" | "line">): string {
  return line === null ? file : `${file}:${line}`;
}

/** What a second reader is told. It holds none of the reasoning of whoever made the claim. */
export function statementOf({ finding_id, file, line, quote, severity, claim, trigger }: Statement): Statement {
  return { finding_id, file, line, quote, severity, claim, trigger };
}

export type Statement = Pick<Finding, "finding_id" | "file" | "line" | "quote" | "severity" | "claim" | "trigger">;

/** A probe that failed to prove its finding is stored too, and says nothing about a fix. */
export function provingProbe({ proof, probe }: Pick<Finding, "proof" | "probe">): Probe | null {
  return proof === "executed" ? probe : null;
}

/** The edits that made the probe pass. Null when storing them took a secret out, since they are then other edits. */
export function provedFix(finding: Pick<Finding, "proof" | "probe">): Edit[] | null {
  const edits = provingProbe(finding)?.fix ?? [];
  return edits.length > 0 && !JSON.stringify(edits).includes("[redacted]") ? edits : null;
}
