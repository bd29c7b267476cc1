import { z } from "zod";
import { CATEGORIES } from "../../project/context-index/categories.ts";
import { CONFIDENCES } from "../../project/context-index/heuristic-file.ts";
import { defineRole } from "../../runs/role.ts";

export const diagnoser = defineRole(
  "diagnoser",
  z.object({
    not_stuck: z.string().nullable().default(null).describe("Why nothing needs recovering. Null if something does."),
    category: z.enum(CATEGORIES).nullable(),
    confidence: z.enum(CONFIDENCES),
    evidence: z.array(z.object({ point: z.string(), quote: z.string(), file: z.string().nullable().default(null) })),
    missing_file: z.string().nullable().default(null),
  }),
);

export const drafter = defineRole(
  "drafter",
  z.object({
    answer: z.string().nullable(),
    fix_command: z.array(z.string()).nullable().default(null),
    lesson: z
      .object({ summary: z.string().min(1), pattern: z.string().min(1), anti_pattern: z.string().nullable() })
      .nullable()
      .default(null),
  }),
);

export type Drafted = z.infer<typeof drafter.answer>;

export const lessonJudge = defineRole("lesson-judge", z.object({ contradicted: z.array(z.string()) }));
