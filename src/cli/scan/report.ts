import { scanViews } from "../../report/scan.ts";
import type { RunResult } from "../../runs/workflow.ts";
import { hasNewFindings, type ScanResult } from "../../scan/result.ts";
import { scanWorkflow } from "../../scan/workflow.ts";
import { exitCodeFor, type OutputFlags, printResult } from "../output.ts";

export const resumableScan = {
  workflow: scanWorkflow,
  report(result: RunResult<ScanResult>, flags: OutputFlags): number {
    printResult(result, scanViews, flags);
    return exitCodeFor(result, hasNewFindings(result), flags);
  },
};
