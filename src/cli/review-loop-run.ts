import { fixViews, probeViews } from "../report/review-loop.ts";
import { type FixOptions, type FixResult, type FixTask, fixWorkflow, withFixRequest } from "../review/loop/fix.ts";
import { type ProbeOptions, type ProbeRunResult, type ProbeTask, probeWorkflow, withProbeRequest } from "../review/loop/probe.ts";
import { launch } from "./launch.ts";
import { exitCodeFor, printResult } from "./output.ts";
import type { Resumable } from "./resumable.ts";
import type { RunFlags } from "./run-flags.ts";

export const resumableFix: Resumable<FixTask, FixResult> = {
  workflow: fixWorkflow,
  report(result, flags) {
    printResult(result, fixViews, flags);
    const isOpen = result.fixes.some(({ status }) => status === "left" || status === "failed");
    return exitCodeFor(result, isOpen, flags);
  },
};

export const resumableProbe: Resumable<ProbeTask, ProbeRunResult> = {
  workflow: probeWorkflow,
  report(result, flags) {
    printResult(result, probeViews, flags);
    return exitCodeFor(result, result.status === "fails", flags);
  },
};

export function launchFix(flags: FixOptions & RunFlags): Promise<void> {
  return withFixRequest(flags, (request) => launch(resumableFix, request, flags));
}

export function launchProbe(id: string, flags: ProbeOptions & RunFlags): Promise<void> {
  return withProbeRequest(id, flags, (request) => launch(resumableProbe, request, flags));
}
