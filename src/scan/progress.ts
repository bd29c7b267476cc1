import { sift } from "./aggregate.ts";
import type { Harvest, Scan } from "./context.ts";
import type { Filer } from "./filing/filer.ts";
import { pendingHandoff } from "./filing/handoff.ts";
import { isCandidate, type ScanFinding, setAside } from "./finding.ts";
import type { Phases } from "./phases.ts";
import type { Handoff, ScanResult } from "./result.ts";
import { openedOf, summarise } from "./summary.ts";

/** How far a scan has come, kept up to date so that one that fails or is interrupted still has a report. */
export interface Progress {
  phases: Phases;
  /** What the scanners have brought so far. Null until the work is planned. */
  harvest: (() => Harvest) | null;
  /** As the last whole step left them. Null until they are aggregated. */
  findings: ScanFinding[] | null;
  duplicatesChecked: boolean;
  /** Whether the candidates among `findings` have passed every check. */
  verified: boolean;
  filer: Filer | null;
  handoffs: Handoff[];
}

/** A candidate that had checks ahead of it is review-only, so that nobody takes it for one to file. */
export async function reportSoFar(scan: Scan, harvest: Harvest, progress: Progress): Promise<ScanResult> {
  const { phases, duplicatesChecked, verified, filer } = progress;
  const reached = filer?.findings ?? progress.findings ?? (await sift(scan, harvest.findings));
  const findings = reached.map((finding) =>
    isCandidate(finding) && !verified
      ? setAside(finding, "unverified", "the scan stopped before it was checked")
      : finding,
  );
  const opened = filer ? openedOf(scan, findings, filer.opened) : [];
  const handoffs = opened.map(
    (issue) =>
      progress.handoffs.find(({ issue_number }) => issue_number === issue.issue_number) ?? pendingHandoff(scan, issue),
  );
  return { ...summarise(scan, harvest, { findings, duplicatesChecked, opened, handoffs }, phases.passed), saved: null };
}
