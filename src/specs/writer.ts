import { z } from "zod";
import type { Feature } from "../project/shadowrepo/features.ts";
import type { Spec } from "../project/shadowrepo/specs.ts";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import { fillTemplate } from "../text/template.ts";
import { anchorsShape } from "./anchors.ts";
import { bulleted } from "./inventory.ts";
import goodSpec from "./prompts/good-spec.md";
import prompt from "./prompts/write.md";

const MOST_SPECS_SHOWN = 150;

const draft = z.object({
  feature_id: z.string(),
  type: z.enum(["intent", "decision", "constraint", "contract", "convention", "context", "change"]),
  slug: z.string(),
  summary: z.string(),
  detail: z.string(),
  evidence: z.string(),
  provenance: z.enum(["code_scan", "documentation", "git_history"]).describe("Where the reason was found."),
  confidence: z.number(),
  anchors: anchorsShape,
  relations: z
    .array(z.object({ type: z.enum(["depends_on", "conflicts_with", "relates_to"]), target: z.string() }))
    .default([]),
});
const written = z.object({
  specs: z.array(draft),
  more_anchors: z.array(z.object({ spec_id: z.string(), anchors: anchorsShape })).default([]),
});
export type Draft = z.infer<typeof draft>;
export type Written = z.infer<typeof written>;

const writer = defineRole("spec-writer", written);

const TASKS = {
  first: "Record the promises and reasons behind these files. Others are doing the same for the rest of the project.",
  uncovered: "No spec covers these files after a first reading of the project. See whether something was missed.",
  added: "These files were added since the project's specs were written. Record the promises and reasons behind them.",
  shared:
    "Record the rules that run through the whole project, for its cross-cutting features alone. Start from these documents, and anchor each rule to the code that enforces it or best shows it.",
};

export interface Assignment {
  id: string;
  task: keyof typeof TASKS;
  files: string[];
  features: Feature[];
  existing: Pick<Spec, "id" | "feature" | "summary">[];
}

/** Null when the job failed or was left, which the run notes. */
export async function askWriter(run: Run, assignment: Assignment): Promise<Written | null> {
  const { id, task, files } = assignment;
  const wanted = new Set(files);
  const features = assignment.features.map(({ feature_id, type, description, key_files }) => ({
    feature_id,
    type,
    description,
    files: key_files.filter((file) => wanted.has(file)),
  }));
  const ownerOf = (file: string) => features.find((feature) => feature.files.includes(file))?.feature_id;
  const nearby = new Set(files.map(ownerOf));
  const existing = assignment.existing
    .toSorted((a, b) => Number(nearby.has(b.feature ?? "")) - Number(nearby.has(a.feature ?? "")))
    .slice(0, MOST_SPECS_SHOWN)
    .map((spec) => ({ spec_id: spec.id, summary: spec.summary }));
  const result = await run.ask({
    id,
    role: writer,
    prompt: fillTemplate(prompt, {
      task: TASKS[task],
      goodSpec: goodSpec.trimEnd(),
      files: bulleted(files.map((file) => (ownerOf(file) ? `${file} (${ownerOf(file)})` : file))),
      features: bulleted(features.map((one) => `${one.feature_id} (${one.type}): ${one.description}`)),
      existing: bulleted(existing.map((spec) => `${spec.spec_id}: ${spec.summary}`)),
    }),
    input: { task, files, features, existing },
  });
  return result.status === "done" ? result.answer : null;
}
