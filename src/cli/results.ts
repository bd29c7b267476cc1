import type { CheckResult } from "../check/result.ts";
import type { RecheckResult } from "../recheck/result.ts";
import type { BlockerList, TranscriptList } from "../recover/candidates.ts";
import type { HeuristicsResult } from "../recover/heuristics.ts";
import type { PreflightReport } from "../recover/preflight/report.ts";
import type { OutcomeResult } from "../recover/record.ts";
import type { RecoverResult } from "../recover/result.ts";
import type { FixResult } from "../review/loop/fix.ts";
import type { DecisionResult } from "../review/loop/gate.ts";
import type { LoopResult } from "../review/loop/loop.ts";
import type { ProbeRunResult } from "../review/loop/probe.ts";
import type { PlanPreview } from "../review/plan/preview.ts";
import type { PostResult } from "../review/pull-request/post.ts";
import type { PostedRound } from "../review/pull-request/post-in-run.ts";
import type { CleanResult } from "../runs/clean.ts";
import type { HostJob, SubmitResult } from "../runs/host.ts";
import type { RunDetail, RunList } from "../runs/inspect.ts";
import type { RunResult, Unfinished } from "../runs/workflow.ts";
import type { ScanPlan } from "../scan/plan/plan.ts";
import type { ScanValidation } from "../scan/plan/validate.ts";
import type { ScanResult } from "../scan/result.ts";
import type { DoctorResult } from "../setup/doctor.ts";
import type { InitResult } from "../setup/init.ts";
import type { AcceptResult } from "../specs/accept.ts";
import type { BuildSpecsResult } from "../specs/build.ts";
import type { RenderSpecsResult } from "../specs/render.ts";
import type { ShowSpecsResult } from "../specs/show.ts";
import type { UpdateSpecsResult } from "../specs/update.ts";
import type { Outcome } from "../system/outcome.ts";

/** For a command that starts a run only with some flags. */
type MaybeRun<Result> = Result & Partial<RunResult<object>>;

/** What each command prints with `--json`. `npm run schemas` writes a JSON Schema for each, with its comment as title. */
export interface Results {
  /** signalbox check */
  check: MaybeRun<CheckResult>;
  /** signalbox recheck */
  recheck: RecheckResult;
  /** signalbox review, and a round's review.json */
  review: MaybeRun<PostedRound & Partial<Pick<LoopResult, "loop">>>;
  /** signalbox review --plan */
  "review-plan": PlanPreview;
  /** signalbox review reject, and review route */
  "review-decision": DecisionResult;
  /** signalbox review fix */
  "review-fix": RunResult<FixResult>;
  /** signalbox review probe */
  "review-probe": RunResult<ProbeRunResult>;
  /** signalbox review post */
  "review-post": PostResult;
  /** signalbox scan */
  scan: RunResult<ScanResult>;
  /** signalbox scan plan */
  "scan-plan": ScanPlan;
  /** signalbox scan validate */
  "scan-validate": ScanValidation;
  /** signalbox scan render */
  "scan-render": Outcome & { body: string };
  /** signalbox specs build */
  "specs-build": RunResult<BuildSpecsResult>;
  /** signalbox specs update */
  "specs-update": RunResult<UpdateSpecsResult>;
  /** signalbox specs accept */
  "specs-accept": AcceptResult;
  /** signalbox specs show */
  "specs-show": ShowSpecsResult;
  /** signalbox specs render */
  "specs-render": RenderSpecsResult;
  /** signalbox recover */
  recover: MaybeRun<RecoverResult>;
  /** signalbox recover, when it is not told what is stuck */
  "recover-blockers": BlockerList & { diagnosis: null; record: null; heuristic: null };
  /** signalbox recover --list */
  "recover-list": TranscriptList;
  /** signalbox recover outcome */
  "recover-outcome": OutcomeResult;
  /** signalbox preflight run */
  preflight: PreflightReport;
  /** signalbox heuristics list, and heuristics show */
  heuristics: HeuristicsResult;
  /** signalbox init */
  init: InitResult;
  /** signalbox doctor */
  doctor: DoctorResult;
  /** A run with no result yet: detached, interrupted or waiting for its host */
  "run-unfinished": Unfinished;
  /** signalbox runs */
  runs: RunList;
  /** signalbox runs show */
  "runs-show": RunDetail;
  /** signalbox runs clean */
  "runs-clean": CleanResult;
  /** signalbox jobs show RUN */
  jobs: Omit<Unfinished, "status" | "result_so_far">;
  /** signalbox jobs show RUN JOB */
  "jobs-show": HostJob & Outcome & { run_id: string };
  /** signalbox jobs submit */
  "jobs-submit": SubmitResult & Outcome;
}
