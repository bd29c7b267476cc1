import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { fellShort } from "../findings/fix/fix-all.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { agentOptions } from "../runs/options.ts";
import { ofRun } from "../runs/result.ts";
import {
  fixScanFindings,
  rejectScanFinding,
  scanFixOptions,
  scanFixResultSchema,
  scanFixWorkflow,
  scanRejectionSchema,
  scanRejectOptions,
} from "../scan/afterwards.ts";
import { parsePayload, renderIssueBody } from "../scan/filing/body.ts";
import { planConflicts, planOptions, scanConflicts, scanOptions } from "../scan/options.ts";
import { planScan, scanPlanSchema } from "../scan/plan/plan.ts";
import { scanValidationSchema, validateScanConfig } from "../scan/plan/validate.ts";
import {
  issueBodyReport,
  rejectionReport,
  scanFixReport,
  scanPlanReport,
  scanReport,
  validationReport,
} from "../scan/report.ts";
import { newFindings, scanResultSchema } from "../scan/result.ts";
import { scan, scanWorkflow } from "../scan/scan.ts";
import { SignalboxError } from "../system/errors.ts";
import { readNamedFile } from "../system/files.ts";
import { flag, required } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { defineCommand } from "./command.ts";

export const scanCommand = defineCommand({
  name: "scan",
  examples: [
    "scan plan                    the areas and the number of jobs, with no agent",
    "scan --area src              a dry run of one area",
    "scan --live --approve-scope filesystem,git,github",
    "scan --shard 1/4 --save 1.json",
    "scan --merge 1.json 2.json 3.json 4.json",
  ],
  options: { ...scanOptions, ...agentOptions },
  conflicts: scanConflicts,
  results: { scan: ofRun(scanResultSchema) },
  report: scanReport,
  formats: LOCATED_FORMATS,
  needsAttention: (result) =>
    newFindings(result).map(({ severity }) => (severity === "low-confidence" ? "info" : severity)),
  workflow: async () => scanWorkflow,
  run: scan,
});

export const scanPlanCommand = defineCommand({
  name: "scan plan",
  summary: "show the areas, the jobs, the contract and the consent",
  examples: ["scan plan --live --json"],
  options: planOptions,
  conflicts: planConflicts,
  results: { "scan-plan": scanPlanSchema },
  report: scanPlanReport,
  failure: ({ contract }) => contract.operator_consent.requires_operator_consent,
  run: planScan,
});

export const validateCommand = defineCommand({
  name: "scan validate",
  summary: "check .keel/project.yaml and signalbox.yaml",
  examples: ["scan validate"],
  options: { files: flag.list("[files...]", "these files, in place of the repository's") },
  results: { "scan-validate": scanValidationSchema },
  report: validationReport,
  failure: ({ valid }) => !valid,
  run: validateScanConfig,
});

const renderCommand = defineCommand({
  name: "scan render",
  summary: "print the issue body for a finding",
  examples: ["scan render --payload finding.json"],
  options: { payload: required(flag.text("--payload <file>", "the finding as JSON, or - for stdin")) },
  results: { "scan-render": outcomeSchema.extend({ body: z.string() }) },
  report: issueBodyReport,
  async run({ cwd = ".", payload }) {
    const bytes = payload === "-" ? await buffer(process.stdin) : await readNamedFile(resolve(cwd, payload));
    if (!bytes) throw new SignalboxError(`There is no file ${payload}. Name a JSON file, or - for stdin.`);
    const notes = new OutcomeNotes();
    const finding = await parsePayload(payload === "-" ? "stdin" : payload, bytes, notes.warn);
    return { body: renderIssueBody(finding), ...notes.outcome() };
  },
});

export const scanFixCommand = defineCommand({
  name: "scan fix",
  summary: "fix findings of the latest scan, and apply each fix that passes its probe and the tests",
  examples: ["scan fix", "scan fix 3f9a1c --keep-test --commit"],
  options: { ...scanFixOptions, ...agentOptions },
  results: { "scan-fix": ofRun(scanFixResultSchema) },
  report: scanFixReport,
  needsAttention: ({ fixes }) => fixes.some(fellShort),
  workflow: async () => scanFixWorkflow,
  run: fixScanFindings,
});

export const scanRejectCommand = defineCommand({
  name: "scan reject",
  summary: "turn a finding down, so that no later scan reports it",
  examples: ["scan reject 3f9a1c --reason 'a cart always has a user'"],
  options: scanRejectOptions,
  results: { "scan-reject": scanRejectionSchema },
  report: rejectionReport,
  run: rejectScanFinding,
});

export const commands = [
  scanCommand,
  scanPlanCommand,
  scanFixCommand,
  scanRejectCommand,
  validateCommand,
  renderCommand,
];
