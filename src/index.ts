export type { AgentJob } from "./agents/agent.ts";
export { type CheckOptions, check } from "./check/check.ts";
export { checkAndJudge } from "./check/judge.ts";
export type { CheckPhase, CheckResult, DocFinding, Judgement, SpecCheck, SpecDrift } from "./check/result.ts";
export { callHelper, resume } from "./library/runs.ts";
export type { Category, RecoveryOutcome } from "./project/context-index/categories.ts";
export type { Confidence, Heuristic, HeuristicEvidence } from "./project/context-index/heuristic-file.ts";
export type { NewHeuristic } from "./project/context-index/heuristic-store.ts";
export { loadSkillExtensions } from "./project/context-index/skill-extensions.ts";
export type { Consent } from "./project/keel/consent.ts";
export type { Lesson } from "./project/lessons.ts";
export type { RecheckProgress } from "./recheck/judge.ts";
export type { RecheckOptions } from "./recheck/options.ts";
export { recheck } from "./recheck/recheck.ts";
export type { Decision, IssueResult, RecheckResult, Signal } from "./recheck/result.ts";
export {
  type BlockerList,
  type ListOptions,
  listBlockers,
  listTranscripts,
  type TranscriptList,
} from "./recover/candidates.ts";
export type { RecoverPhase } from "./recover/context.ts";
export { type HeuristicsOptions, type HeuristicsResult, listHeuristics, writeHeuristic } from "./recover/heuristics.ts";
export { type RecoverControls, recover } from "./recover/library.ts";
export type { Dialogue, RecoverOptions } from "./recover/options.ts";
export { type PreflightOptions, runPreflight } from "./recover/preflight/preflight.ts";
export type { PreflightReport } from "./recover/preflight/report.ts";
export { type OutcomeResult, setRecoveryOutcome } from "./recover/record.ts";
export type { Diagnosis, RecoverResult } from "./recover/result.ts";
export type { Finding as ReviewFinding, Route as ReviewRoute } from "./review/finding.ts";
export { type FixOptions, type FixResult, fixFindings } from "./review/loop/fix.ts";
export { type DecisionResult, type RejectOptions, rejectFinding, routeFinding } from "./review/loop/gate.ts";
export type { LoopResult } from "./review/loop/loop.ts";
export { type ProbeOptions, type ProbeRunResult, probeFinding } from "./review/loop/probe.ts";
export { type LoopOptions, reviewLoop } from "./review/loop/start-loop.ts";
export type { ReviewOptions } from "./review/options.ts";
export {
  type PlanOptions as ReviewPlanOptions,
  type PlanPreview as ReviewPlanPreview,
  planReview,
} from "./review/plan/preview.ts";
export { type PostOptions, type PostResult, postReview } from "./review/pull-request/post.ts";
export type { ReviewPlan, ReviewResult } from "./review/result.ts";
export { review } from "./review/round/review.ts";
export { type CleanOptions, type CleanResult, cleanRuns } from "./runs/clean.ts";
export { giveUpJob, type HostJob, type SubmitResult, showJob, submitAnswer } from "./runs/host.ts";
export { listRuns, type RunDetail, type RunList, type RunSummary, showRun, waitForRun } from "./runs/inspect.ts";
export type { Progress, RunEvent, RunUsage } from "./runs/progress.ts";
export type { RunOptions } from "./runs/start.ts";
export type { RunEnd, RunResult, Unfinished } from "./runs/workflow.ts";
export { type IssuePayload, renderIssueBody } from "./scan/filing/body.ts";
export type { ScanFinding } from "./scan/finding.ts";
export type { PlanOptions as ScanPlanOptions, ScanOptions } from "./scan/options.ts";
export { planScan, type ScanPlan } from "./scan/plan/plan.ts";
export { type ScanValidation, validateScanConfig } from "./scan/plan/validate.ts";
export type { Handoff, ScanIssue, ScanResult } from "./scan/result.ts";
export { scan } from "./scan/scan.ts";
export { type DoctorCheck, type DoctorOptions, type DoctorResult, doctor } from "./setup/doctor.ts";
export { type InitOptions, type InitResult, init } from "./setup/init.ts";
export { type AcceptOptions, type AcceptResult, acceptSpecs } from "./specs/accept.ts";
export type { SpecUpdate } from "./specs/apply-update.ts";
export { type BuildSpecsOptions, type BuildSpecsResult, buildSpecs } from "./specs/build.ts";
export { type RenderSpecsOptions, type RenderSpecsResult, renderSpecs } from "./specs/render.ts";
export { type ShownSpec, type ShowSpecsOptions, type ShowSpecsResult, showSpecs } from "./specs/show.ts";
export { type UpdateSpecsOptions, type UpdateSpecsResult, updateSpecs } from "./specs/update.ts";
export { SignalboxError } from "./system/errors.ts";
export type { Omission, Outcome } from "./system/outcome.ts";
export type { StepControls, StepEvent } from "./system/progress.ts";
