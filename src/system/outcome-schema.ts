import { z } from "zod";

const omissions = z.array(z.object({ what: z.string(), why: z.string() }));

/** The fields that every result has. It stands apart from `OutcomeNotes`, whose users then need not load Zod. */
export const outcomeSchema = z.object({
  complete: z.boolean(),
  not_checked: omissions.describe("Checks that should have run and could not, each with its remedy."),
  skipped: omissions.describe("What is out of scope by rule. It leaves the result complete."),
  warnings: z.array(z.string()),
});
