import { aboutCommand, affectedCommand, checkCommand, judgeCommand, proseCommand } from "./commands/check.ts";
import { libraryFunction, withChecks } from "./commands/command.ts";
import { lessonsCommand, preflightCommand } from "./commands/context-index.ts";
import { recheckCommand } from "./commands/recheck.ts";
import { outcomeCommand, recoverCommand } from "./commands/recover.ts";
import {
  fixCommand,
  loopCommand,
  postCommand,
  probeCommand,
  rejectCommand,
  reviewCommand,
  reviewPlanCommand,
  routeCommand,
} from "./commands/review.ts";
import { cleanCommand } from "./commands/runs.ts";
import { scanCommand, scanFixCommand, scanPlanCommand, scanRejectCommand, validateCommand } from "./commands/scan.ts";
import { doctorCommand, initCommand } from "./commands/setup.ts";
import { acceptCommand, buildCommand, renderCommand, showCommand, updateCommand } from "./commands/specs.ts";
import type { RecoveryOutcome } from "./project/context-index/categories.ts";
import * as candidates from "./recover/candidates.ts";
import { runPreflight as preflight } from "./recover/preflight/preflight.ts";
import * as gate from "./review/loop/gate.ts";
import { probeFinding as probeStored } from "./review/loop/probe.ts";
import { postReview as postStored } from "./review/pull-request/post.ts";

/** Finds the docs and specs that the code has left behind. */
export const check = libraryFunction(checkCommand);
/** `check`, after which an agent reads each spec whose code changed. Specs that hold move to `specs.held`. */
export const checkAndJudge = libraryFunction(judgeCommand);
/** `check`, after which an agent reads the sections of docs whose code changed. What is wrong has the kind `prose`. */
export const checkProse = libraryFunction(proseCommand);
/** Lists the sections of docs whose code has changed, the likeliest to be wrong first. No model is asked. */
export const listAffected = libraryFunction(affectedCommand);
/** Lists the sections of docs that describe a source file. */
export const listAbout = libraryFunction(aboutCommand);
/** Tells whether issues are still true of the code. */
export const recheck = libraryFunction(recheckCommand);
/** Finds out why an agent is stuck and, once that is confirmed, corrects it and keeps the lesson. */
export const recover = libraryFunction(recoverCommand);
/** Reviews a change in one round, and stores it. */
export const review = libraryFunction(reviewCommand);
/** What a round would do. It calls no agent. */
export const planReview = libraryFunction(reviewPlanCommand);
/** Reviews and fixes in turn, until the change is approved or needs a person. */
export const reviewLoop = libraryFunction(loopCommand);
/** Fixes findings of the latest round, and applies each fix that passes its probe and the tests. */
export const fixFindings = libraryFunction(fixCommand);
/** Scans the base branch for defects. With `live` and consent, it files each one that is not filed yet. */
export const scan = libraryFunction(scanCommand);
/** Fixes findings of the latest scan, as `fixFindings` does those of a review. */
export const fixScanFindings = libraryFunction(scanFixCommand);
/** Turns a finding of the latest scan down, so that no later scan reports it. */
export const rejectScanFinding = libraryFunction(scanRejectCommand);
/** The areas, the jobs and the consent of a scan. It calls no agent. */
export const planScan = libraryFunction(scanPlanCommand);
/** Has an agent write the repository's specs. */
export const buildSpecs = libraryFunction(buildCommand);
/** Mends moved anchors, and has an agent revise the specs whose code changed. */
export const updateSpecs = libraryFunction(updateCommand);
/** Records that these specs still hold. */
export const acceptSpecs = libraryFunction(acceptCommand);
/** The specs that govern a file or a folder. */
export const showSpecs = libraryFunction(showCommand);
/** A Markdown guide made from the specs alone, with no model. */
export const renderSpecs = libraryFunction(renderCommand);
/** The lessons that recoveries have left. */
export const listHeuristics = libraryFunction(lessonsCommand);
/** Writes a first config and the skills. It replaces nothing. */
export const init = libraryFunction(initCommand);
/** Looks at all that the commands depend on. It asks a model only with `live`. */
export const doctor = libraryFunction(doctorCommand);
/** Removes old runs with all they hold. A run that is running is never removed. */
export const cleanRuns = libraryFunction(cleanCommand);
/** Checks the repository's config files, or those named. */
export const validateScanConfig = libraryFunction(validateCommand);
/** Turns a review's finding down for good. */
export const rejectFinding = withChecks(rejectCommand, gate.rejectFinding, "id");
/** Says who mends a review's finding. */
export const routeFinding = withChecks(routeCommand, gate.routeFinding, "id", "route");
/** Runs a finding's stored probe on the working tree. No model is asked. */
export const probeFinding = withChecks(probeCommand, probeStored, "id");
/** Publishes a stored `review.json` as one review of its pull request. */
export const postReview = withChecks(postCommand, postStored, "file");
/** Checks the variables, tools and services that a spec and its plan declare. */
export const runPreflight = withChecks(preflightCommand, preflight);
/** The blockers that agents have written lately. */
export const listBlockers = withChecks({ options: candidates.listOptions }, candidates.listBlockers);
/** The recent Claude Code and Codex transcripts of this repository. */
export const listTranscripts = withChecks({ options: candidates.listOptions }, candidates.listTranscripts);
/** Says how a recovery turned out. */
export const setRecoveryOutcome = (record: string, outcome: RecoveryOutcome, cwd?: string) =>
  libraryFunction(outcomeCommand)({ record, outcome, cwd });

export type { AgentJob } from "./agents/agent.ts";
export type { CheckOptions } from "./check/options.ts";
export type { AboutOptions, AffectedOptions } from "./check/prose/options.ts";
export type { AboutResult, AffectedResult, AffectedSection } from "./check/prose/result.ts";
export type { ProseOptions } from "./check/prose/workflow.ts";
export type { CheckPhase, CheckResult, DocFinding, Judgement, SpecCheck, SpecDrift } from "./check/result.ts";
export { callHelper, resume } from "./commands/runs.ts";
export type { Category, RecoveryOutcome } from "./project/context-index/categories.ts";
export type { Confidence, Heuristic, HeuristicEvidence } from "./project/context-index/heuristic-file.ts";
export type { NewHeuristic } from "./project/context-index/heuristic-store.ts";
export { loadSkillExtensions } from "./project/context-index/skill-extensions.ts";
export type { Consent } from "./project/keel/consent.ts";
export type { Lesson } from "./project/lessons.ts";
export type { RecheckProgress } from "./recheck/judge.ts";
export type { RecheckOptions } from "./recheck/options.ts";
export type { Decision, IssueResult, RecheckResult, Signal } from "./recheck/result.ts";
export type { BlockerList, ListOptions, TranscriptList } from "./recover/candidates.ts";
export type { RecoverPhase } from "./recover/context.ts";
export { type HeuristicsOptions, type HeuristicsResult, writeHeuristic } from "./recover/heuristics.ts";
export type { RecoverControls } from "./recover/library.ts";
export type { Dialogue, RecoverOptions } from "./recover/options.ts";
export type { PreflightOptions } from "./recover/preflight/preflight.ts";
export type { PreflightReport } from "./recover/preflight/report.ts";
export type { OutcomeResult } from "./recover/record.ts";
export type { Diagnosis, RecoverResult } from "./recover/result.ts";
export type { ReviewFinding, Route as ReviewRoute } from "./review/finding.ts";
export type { FixOptions, FixResult } from "./review/loop/fix.ts";
export type { DecisionResult, RejectOptions } from "./review/loop/gate.ts";
export type { LoopOptions, LoopResult } from "./review/loop/loop.ts";
export type { ProbeOptions, ProbeRunResult } from "./review/loop/probe.ts";
export type { ReviewOptions } from "./review/options.ts";
export type {
  PlanOptions as ReviewPlanOptions,
  PlanPreview as ReviewPlanPreview,
} from "./review/plan/preview.ts";
export type { PostOptions, PostResult } from "./review/pull-request/post.ts";
export type { ReviewPlan, ReviewResult } from "./review/result.ts";
export type { CleanOptions, CleanResult } from "./runs/clean.ts";
export { giveUpJob, type HostJob, type SubmitResult, showJob, submitAnswer } from "./runs/host.ts";
export { listRuns, type RunDetail, type RunList, type RunSummary, showRun, waitForRun } from "./runs/inspect.ts";
export type { Progress, RunEvent, RunUsage } from "./runs/progress.ts";
export type { RunOptions } from "./runs/start.ts";
export type { RunEnd, RunResult, Unfinished } from "./runs/workflow.ts";
export type { ScanFixResult, ScanRejection } from "./scan/afterwards.ts";
export { type IssuePayload, renderIssueBody } from "./scan/filing/body.ts";
export type { ScanFinding } from "./scan/finding.ts";
export type { PlanOptions as ScanPlanOptions, ScanOptions } from "./scan/options.ts";
export type { ScanPlan } from "./scan/plan/plan.ts";
export type { ScanValidation } from "./scan/plan/validate.ts";
export type { Handoff, ScanIssue, ScanResult } from "./scan/result.ts";
export type { DoctorCheck, DoctorOptions, DoctorResult } from "./setup/doctor.ts";
export type { InitOptions, InitResult } from "./setup/init.ts";
export type { AcceptOptions, AcceptResult } from "./specs/accept.ts";
export type { SpecUpdate } from "./specs/apply-update.ts";
export type { BuildSpecsOptions, BuildSpecsResult } from "./specs/build.ts";
export type { RenderSpecsOptions, RenderSpecsResult } from "./specs/render.ts";
export type { ShownSpec, ShowSpecsOptions, ShowSpecsResult } from "./specs/show.ts";
export type { UpdateSpecsOptions, UpdateSpecsResult } from "./specs/update.ts";
export { SignalboxError } from "./system/errors.ts";
export type { Omission, Outcome } from "./system/outcome.ts";
export type { StepControls, StepEvent } from "./system/progress.ts";
