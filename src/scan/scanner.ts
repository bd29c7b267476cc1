import { z } from "zod";
import { describeSeverities } from "../findings/refute.ts";
import { type Lesson, lessonsAsPrompt } from "../project/lessons.ts";
import type { Job } from "../runs/job.ts";
import { defineRole } from "../runs/role.ts";
import { markdownCode } from "../text/markdown.ts";
import { fillTemplate } from "../text/template.ts";
import { count, oneLine } from "../text/terminal.ts";
import { CONFIDENCES, REPORTED_SEVERITIES, SEVERITIES, TYPES } from "./finding.ts";
import type { AreaPart } from "./plan/jobs.ts";
import type { PathTest } from "./plan/policy.ts";
import scannerPrompt from "./scanner.md";

const reported = z.object({
  paths: z.array(z.string()),
  // The procedure allows a range, such as "12-15".
  line: z.union([z.int(), z.string(), z.null()]),
  quote: z.string(),
  type: z.enum(TYPES),
  description: z.string().trim().min(1),
  justification: z.string().default(""),
  suggested_fix: z.string(),
  severity: z.enum(REPORTED_SEVERITIES),
  confidence: z.enum(CONFIDENCES),
});

const answer = z.object({ files_reviewed: z.array(z.string()), findings: z.array(reported) });
const scanner = defineRole("scanner", answer);

export type Reported = z.infer<typeof reported>;

/** The prompt names no commit and no other job, so that it stays the same while the area's files do. */
export function scannerJob(job: AreaPart, lessons: Lesson[], isHighRisk: PathTest): Job<z.infer<typeof answer>> {
  const rows = job.files.map(
    ({ path, lines }) => `- ${markdownCode(path)} (${count(lines, "line")}${isHighRisk(path) ? ", high risk" : ""})`,
  );
  const guidance = `\n## Lessons from earlier work on this code\n\n${lessonsAsPrompt(lessons)}\n`;
  return {
    id: `scanner/${job.name}`,
    role: scanner,
    prompt: fillTemplate(scannerPrompt, {
      area: oneLine(job.area),
      files: rows.join("\n"),
      guidance: lessons.length > 0 ? guidance : "",
      severities: describeSeverities(SEVERITIES).replace(/^/gm, "  "),
    }),
    input: { area: job.area, files: job.files.map(({ path }) => path) },
  };
}
