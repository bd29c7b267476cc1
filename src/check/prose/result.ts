import { z } from "zod";
import { outcomeSchema } from "../../system/outcome-schema.ts";

const sectionSchema = z.object({
  file: z.string(),
  line: z.number(),
  end_line: z.number(),
  heading: z.string().nullable().describe("Null for the text above a page's first heading."),
  score: z.number().describe("It orders the rows, and means nothing by itself."),
});
export type SectionRow = z.infer<typeof sectionSchema>;

const affectedSectionSchema = sectionSchema.extend({
  edited: z.boolean().describe("The range changed this section too."),
  changes: z.array(
    z.object({
      file: z.string(),
      definition: z.string().nullable().describe("Null for the code outside every definition."),
      change: z.enum(["added", "removed", "changed"]),
      line: z.number().nullable().describe("The first line that changed. Null when code was only taken away."),
    }),
  ),
  commits: z
    .array(z.object({ commit: z.string().nullable(), date: z.string().nullable(), subject: z.string().nullable() }))
    .describe("Those that made the changes, newest first. Nulls stand for changes that are not committed yet."),
});
export type AffectedSection = z.infer<typeof affectedSectionSchema>;

export const affectedResultSchema = outcomeSchema.extend({
  sections: z.array(affectedSectionSchema).describe("The likeliest to be wrong comes first."),
  sections_checked: z.number().describe("0 for a range that changes no code."),
});
export type AffectedResult = z.infer<typeof affectedResultSchema>;

export const aboutResultSchema = outcomeSchema.extend({
  about: z.string().describe("The file or folder, from the repository's root."),
  sections: z.array(
    sectionSchema.extend({ through: z.array(z.string()).describe("The names, paths and titles that point to it.") }),
  ),
  sections_checked: z.number(),
});
export type AboutResult = z.infer<typeof aboutResultSchema>;
