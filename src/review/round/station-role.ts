import { z } from "zod";
import { defineRole } from "../../runs/role.ts";
import { DISPOSITIONS, ROUTES } from "../finding.ts";
import { severitySchema } from "./lane.ts";

const words = z.string().nullable().default(null);
const rows = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).default([]);

const answer = z.object({
  dispositions: z.array(
    z.object({
      finding_id: z.string(),
      reason: words,
      disposition: z.enum(DISPOSITIONS),
      duplicate_of: words,
      route: z.enum(ROUTES).nullable().default(null),
      severity: severitySchema.nullable().default(null),
    }),
  ),
  intentional_deviations: rows({ claim: z.string(), canonicalize_as: z.string() }),
  permanent_checks: rows({ finding_id: z.string(), check: z.string() }),
  escalations: rows({ finding_id: z.string(), why: z.string() }),
  definition_of_done: rows({ criterion: z.string(), notes: words, status: z.enum(["PASS", "FAIL", "N/A"]) }),
});
export const station = defineRole("station", answer);

export type StationAnswer = z.infer<typeof answer>;
