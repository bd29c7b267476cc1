import { z } from "zod";
import type { Context } from "../drift/context.ts";
import { groundsShape, locateQuote, type QuotedCode } from "../drift/grounds.ts";
import { type Brief, briefAsText } from "../drift/specs/brief.ts";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import { fillTemplate } from "../text/template.ts";
import { anchorsShape, resolveAnchors } from "./anchors.ts";
import { LEAST_CONFIDENCE } from "./drafts.ts";
import goodSpec from "./prompts/good-spec.md";
import prompt from "./prompts/revise.md";

const answer = z.object({
  ...groundsShape("spec"),
  verdict: z.enum(["holds", "rewrite", "retire", "unclear"]),
  summary: z.string().nullable().default(null),
  detail: z.string().nullable().default(null),
  evidence: z.string().nullable().default(null),
  confidence: z.number().min(LEAST_CONFIDENCE).max(1).nullable().default(null),
  anchors: anchorsShape.nullable().default(null),
});
type Answer = z.infer<typeof answer>;

const reviser = defineRole("spec-reviser", answer);

export interface Revision extends Answer {
  /** The spec as the agent saw it. */
  of: Brief["spec"];
  quoted: QuotedCode | null;
}

/** Null when the job failed or was left, which the run notes. */
export async function askReviser(run: Run, context: Context, brief: Brief): Promise<Revision | null> {
  const { spec, changes, diff } = brief;
  const result = await run.ask({
    id: `revise/${spec.spec_id}`,
    role: reviser,
    prompt: fillTemplate(prompt, { brief: briefAsText(brief), goodSpec: goodSpec.trimEnd() }),
    input: { spec, changes, diff },
    check: async (given) => (await locateQuote(context, brief, given)).problem ?? problemWith(context, brief, given),
  });
  if (result.status !== "done") return null;
  const given = result.answer;
  const anchors = given.anchors?.length ? (await resolveAnchors(context, given.anchors)).anchors : null;
  return { ...given, anchors, of: spec, quoted: (await locateQuote(context, brief, given)).evidence };
}

async function problemWith(context: Context, { spec, before }: Brief, given: Answer): Promise<string | null> {
  if (given.verdict === "retire" || given.verdict === "unclear") return null;
  if (given.verdict === "rewrite" && !given.summary?.trim() && !given.detail?.trim()) {
    return "a rewrite needs a new summary or detail";
  }
  const anchors = given.anchors?.length
    ? given.anchors
    : spec.anchors.filter(({ file }) => Object.hasOwn(before, file));
  const { problems } = await resolveAnchors(context, anchors);
  return problems.length > 0 ? `${problems.join("; ")}. Give the full list of anchors as they should be now` : null;
}
