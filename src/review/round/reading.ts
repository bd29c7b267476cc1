import { z } from "zod";
import { SEVERITIES } from "../finding.ts";
import { DIRECTIONS, type Lane } from "../plan/prepared.ts";

export const severitySchema = z.preprocess(
  (name) => (typeof name === "string" ? name.toUpperCase() : name),
  z.enum(SEVERITIES),
);

export const words = z.string().nullable().default(null);

export const reportedSchema = z.object({
  file: z.string(),
  line: z.int().nullable().default(null),
  quote: words,
  claim: z.string().trim().min(1),
  trigger: words,
  evidence: words,
  severity: severitySchema,
  // A model is asked for one. A program's answer without it still counts.
  fix: z.preprocess((text) => text ?? "", z.string()).default(""),
});
/** A broad lane also says under which direction it falls, and quotes the standard for a claim of style. */
export const sortedSchema = reportedSchema.extend({
  direction: z.enum(DIRECTIONS).nullable().default(null),
  standard: words,
});

export type Reported = z.infer<typeof reportedSchema> & Partial<z.infer<typeof sortedSchema>>;

/** What one lane brought back. */
export interface Reading {
  lane: Lane;
  answered: boolean;
  findings: Reported[];
  unread: string[];
  notes: string;
}
