import { scanViews } from "../../report/scan.ts";
import type { RunResult } from "../../runs/workflow.ts";
import { hasNewFindings, type ScanResult } from "../../scan/result.ts";
import { scanWorkflow } from "../../scan/workflow.ts";
import { exitCodeFor, type OutputFlags } from "../output.ts";
import { printReport } from "../reports.ts";

export const resumableScan = {
  workflow: scanWorkflow,
  async report(result: RunResult<ScanResult>, flags: OutputFlags): Promise<number> {
    await printReport("scan", result, scanViews, flags);
    return exitCodeFor(result, hasNewFindings(result), flags);
  },
};
