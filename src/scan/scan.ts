import { type RunOptions, startRun } from "../runs/start.ts";
import type { RunEnd } from "../runs/workflow.ts";
import type { ScanOptions } from "./options.ts";
import { prepareScan } from "./preflight.ts";
import type { ScanResult } from "./result.ts";
import { scanWorkflow } from "./workflow.ts";

/** Scans the base branch for defects. With `live` and consent, it files each one that is not filed yet. */
export async function scan(
  options: ScanOptions & RunOptions & { announce?(codename: string): void } = {},
): Promise<RunEnd<ScanResult>> {
  const request = await prepareScan(options);
  options.announce?.(request.options.codename);
  return startRun(scanWorkflow, request, options);
}
