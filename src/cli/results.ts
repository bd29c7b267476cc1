import { z } from "zod";
import { checkResultSchema } from "../check/result.ts";
import { recheckResultSchema } from "../recheck/result.ts";
import { blockerListSchema, transcriptListSchema } from "../recover/candidates.ts";
import { heuristicsResultSchema } from "../recover/heuristics.ts";
import { preflightReportSchema } from "../recover/preflight/report.ts";
import { outcomeResultSchema } from "../recover/record.ts";
import { recoverResultSchema } from "../recover/result.ts";
import { fixResultSchema } from "../review/loop/fix.ts";
import { decisionResultSchema } from "../review/loop/gate.ts";
import { loopSchema } from "../review/loop/loop.ts";
import { probeRunResultSchema } from "../review/loop/probe.ts";
import { planPreviewSchema } from "../review/plan/preview.ts";
import { postResultSchema } from "../review/pull-request/post.ts";
import { publishedSchema } from "../review/pull-request/publish.ts";
import { resultSchema } from "../review/result.ts";
import { cleanResultSchema } from "../runs/clean.ts";
import { hostJobSchema, submitResultSchema } from "../runs/host.ts";
import { runDetailSchema, runListSchema } from "../runs/inspect.ts";
import { runFieldsSchema, unfinishedSchema } from "../runs/workflow.ts";
import { scanPlanSchema } from "../scan/plan/plan.ts";
import { scanValidationSchema } from "../scan/plan/validate.ts";
import { scanResultSchema } from "../scan/result.ts";
import { doctorResultSchema } from "../setup/doctor.ts";
import { initResultSchema } from "../setup/init.ts";
import { acceptResultSchema } from "../specs/accept.ts";
import { buildSpecsResultSchema } from "../specs/build.ts";
import { renderSpecsResultSchema } from "../specs/render.ts";
import { showSpecsResultSchema } from "../specs/show.ts";
import { updateSpecsResultSchema } from "../specs/update.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";

const ofRun = (result: z.ZodObject) => result.extend(runFieldsSchema.shape);
/** For a command that starts a run only with some flags. */
const maybeRun = (result: z.ZodObject) => result.extend(runFieldsSchema.partial().shape);

/** What each command prints with `--json`, with its title. `npm run schemas` writes a JSON Schema for each. */
export const RESULTS: Record<string, [string, z.ZodType]> = {
  check: ["signalbox check", maybeRun(checkResultSchema)],
  recheck: ["signalbox recheck", recheckResultSchema],
  review: [
    "signalbox review, and a round's review.json",
    maybeRun(resultSchema.extend({ posted: publishedSchema.nullable().optional(), loop: loopSchema.optional() })),
  ],
  "review-plan": ["signalbox review --plan", planPreviewSchema],
  "review-decision": ["signalbox review reject, and review route", decisionResultSchema],
  "review-fix": ["signalbox review fix", ofRun(fixResultSchema)],
  "review-probe": ["signalbox review probe", ofRun(probeRunResultSchema)],
  "review-post": ["signalbox review post", postResultSchema],
  scan: ["signalbox scan", ofRun(scanResultSchema)],
  "scan-plan": ["signalbox scan plan", scanPlanSchema],
  "scan-validate": ["signalbox scan validate", scanValidationSchema],
  "scan-render": ["signalbox scan render", outcomeSchema.extend({ body: z.string() })],
  "specs-build": ["signalbox specs build", ofRun(buildSpecsResultSchema)],
  "specs-update": ["signalbox specs update", ofRun(updateSpecsResultSchema)],
  "specs-accept": ["signalbox specs accept", acceptResultSchema],
  "specs-show": ["signalbox specs show", showSpecsResultSchema],
  "specs-render": ["signalbox specs render", renderSpecsResultSchema],
  recover: ["signalbox recover", maybeRun(recoverResultSchema)],
  "recover-blockers": [
    "signalbox recover, when it is not told what is stuck",
    blockerListSchema.extend({ diagnosis: z.null(), record: z.null(), heuristic: z.null() }),
  ],
  "recover-list": ["signalbox recover --list", transcriptListSchema],
  "recover-outcome": ["signalbox recover outcome", outcomeResultSchema],
  preflight: ["signalbox preflight run", preflightReportSchema],
  heuristics: ["signalbox heuristics list, and heuristics show", heuristicsResultSchema],
  init: ["signalbox init", initResultSchema],
  doctor: ["signalbox doctor", doctorResultSchema],
  "run-unfinished": ["A run with no result yet: detached, interrupted or waiting for its host", unfinishedSchema],
  runs: ["signalbox runs", runListSchema],
  "runs-show": ["signalbox runs show", runDetailSchema],
  "runs-clean": ["signalbox runs clean", cleanResultSchema],
  jobs: ["signalbox jobs show RUN", unfinishedSchema.omit({ status: true, result_so_far: true })],
  "jobs-show": ["signalbox jobs show RUN JOB", hostJobSchema.extend({ ...outcomeSchema.shape, run_id: z.string() })],
  "jobs-submit": ["signalbox jobs submit", submitResultSchema.extend(outcomeSchema.shape)],
};
