import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { planViews, validationViews } from "../../report/scan.ts";
import { parsePayload, renderIssueBody } from "../../scan/filing/body.ts";
import type { ScanOptions } from "../../scan/options.ts";
import { planScan } from "../../scan/plan/plan.ts";
import { validateScanConfig } from "../../scan/plan/validate.ts";
import { prepareScan } from "../../scan/preflight.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readNamedFile } from "../../system/files.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { launch } from "../launch.ts";
import { EXIT, exitCodeFor, type OutputFlags, printResult } from "../output.ts";
import type { RunFlags } from "../run-flags.ts";
import { resumableScan } from "./report.ts";

type ScanFlags = ScanOptions & RunFlags;

export async function runScan(flags: ScanFlags): Promise<void> {
  const request = await prepareScan(flags);
  process.stderr.write(`signalbox: ${request.options.codename}\n`);
  await launch(resumableScan, request, flags);
}

export async function runPlan(flags: ScanFlags): Promise<void> {
  const plan = await planScan(flags);
  printResult(plan, planViews, flags);
  const lacksConsent = plan.contract.operator_consent.requires_operator_consent;
  process.exitCode = lacksConsent ? EXIT.couldNotRun : exitCodeFor(plan, false, flags);
}

export async function runValidate(files: string[], flags: OutputFlags & { cwd: string }): Promise<void> {
  const result = await validateScanConfig({ cwd: flags.cwd, files });
  printResult(result, validationViews, flags);
  process.exitCode = result.valid ? EXIT.clean : EXIT.couldNotRun;
}

export async function runRender(flags: OutputFlags & { cwd: string; payload: string }): Promise<void> {
  const { cwd, payload } = flags;
  const bytes = payload === "-" ? await buffer(process.stdin) : await readNamedFile(resolve(cwd, payload));
  if (!bytes) throw new SignalboxError(`There is no file ${payload}. Name a JSON file, or - for stdin.`);
  const notes = new OutcomeNotes();
  const name = payload === "-" ? "stdin" : payload;
  const body = renderIssueBody(await parsePayload(name, bytes, (warning) => notes.warn(warning)));
  const view = () => body.trimEnd();
  printResult({ body, ...notes.outcome() }, { text: view, markdown: view }, flags);
}
