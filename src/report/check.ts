import type { CheckResult, DocFinding, Judgement, SpecCheck, SpecDrift } from "../check/result.ts";
import { groupBy, unique } from "../system/collections.ts";
import { markdownCode, markdownTable, markdownText } from "../text/markdown.ts";
import { count, oneLine, truncate } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";

const SEVERITY_COLOURS = { high: "red", medium: "yellow", low: "dim" } as const;
const NO_SPEC_DRIFT = "No drift detected. ShadowRepo is up to date.";
const SPEC_ADVICE =
  "Run `signalbox specs update` to resolve these drifts, or `signalbox specs accept ID` for a spec that still holds.";

export const checkViews = {
  text(result: CheckResult, paint: Painter): string {
    const row = (finding: DocFinding) => `${paint("bold", oneLine(placeOf(finding)))}  ${oneLine(finding.message)}`;
    return blocks(
      result.specs && specsText(result.specs, result.complete, paint),
      result.fixed.map((finding) => `${paint("green", "fixed")} ${row(finding)}`).join("\n"),
      result.docs.map(row).join("\n"),
      docsSummary(result),
      notCheckedText(result, paint),
    );
  },

  markdown(result: CheckResult): string {
    const table = (findings: DocFinding[]) =>
      findings.length > 0 &&
      markdownTable(
        ["Where", "Kind", "What happened"],
        findings.map((finding) => [markdownCode(placeOf(finding)), finding.kind, markdownText(finding.message)]),
      );
    return blocks(
      result.specs && specsMarkdown(result.specs, result.complete),
      result.docs_checked !== null && "## Docs",
      table(result.docs),
      docsSummary(result),
      result.fixed.length > 0 && "### Fixed",
      table(result.fixed),
      notCheckedMarkdown(result),
    );
  },
};

const placeOf = ({ file, line }: DocFinding) => `${file}:${line}`;

function docsSummary({ docs, fixed, docs_checked: checked, skipped, complete }: CheckResult): string {
  if (checked === null) return "";
  const leftOut = skipped.length > 0 ? ` ${skipped.length} skipped by rule; --json lists them.` : "";
  const done = fixed.length > 0 ? `Fixed ${count(fixed.length, "reference")}. ` : "";
  if (docs.length === 0) {
    const verdict = complete ? "No stale references" : "Nothing stale found so far";
    return `${done}${verdict} in ${count(checked, "doc")}.${leftOut}`;
  }
  const files = unique(docs.map(({ file }) => file)).length;
  const fixable = docs.filter((finding) => finding.fixable).length;
  const offer = fixable > 0 ? ` \`signalbox check --fix\` rewrites ${fixable}.` : "";
  return `${done}${count(docs.length, "stale reference")} in ${files} of ${count(checked, "doc")}.${offer}${leftOut}`;
}

const titleOf = ({ git_range }: SpecCheck) => `ShadowRepo Check — ${git_range.replace(/\b(\w{7})\w+/g, "$1")}`;

function totals({ changed_files: files, drifts, stats }: SpecCheck): string[] {
  const specs = [...groupBy(drifts, ({ spec_id }) => spec_id).values()].map(([first]) => first as SpecDrift);
  const rated = (severity: string) => `${specs.filter((spec) => spec.severity === severity).length} ${severity}`;
  const renamed = files.renamed.length > 0 ? `, ${files.renamed.length} renamed` : "";
  return [
    `Files changed:  ${files.modified.length} modified, ${files.added.length} added, ${files.deleted.length} deleted${renamed}`,
    `Specs affected: ${stats.specs_affected} (${["high", "medium", "low"].map(rated).join(", ")})`,
    `New gaps:       ${stats.new_files_unanchored} uncovered new files`,
  ];
}

function heldLine({ held }: SpecCheck): string {
  return held ? `Judged to hold: ${count(held.length, "spec")} whose code changed` : "";
}

function judgementText({ verdict, reason, evidence }: Judgement): string {
  if (!evidence) return `${verdict}: ${reason}`;
  const place = evidence.line === null ? `removed from ${evidence.file}` : `${evidence.file}:${evidence.line}`;
  return `${verdict}: ${reason} (${place}: ${truncate(oneLine(evidence.quote).trim(), 120)})`;
}

const verdict = (complete: boolean) => (complete ? NO_SPEC_DRIFT : "No drift detected in what could be checked.");

function specsText(specs: SpecCheck, complete: boolean, paint: Painter): string {
  const { drifts, new_file_gaps: gaps } = specs;
  const gapRows = gaps.map((path) => `  ${oneLine(path)}`);
  if (drifts.length === 0) {
    const gapBlock = gaps.length > 0 && [totals(specs)[2], ...gapRows].join("\n");
    return blocks(paint("bold", titleOf(specs)), verdict(complete), heldLine(specs), gapBlock);
  }
  const rows = drifts.map(
    ({ severity, spec_id, summary, judgement }) =>
      `  ${paint(SEVERITY_COLOURS[severity], `[${severity}]`)} ${oneLine(`${spec_id} — ${summary}`)}` +
      (judgement ? `\n      ${oneLine(judgementText(judgement))}` : ""),
  );
  return blocks(
    paint("bold", titleOf(specs)),
    [...totals(specs), ...gapRows].join("\n"),
    ["Drifts:", ...rows].join("\n"),
    heldLine(specs),
    SPEC_ADVICE,
  );
}

function specsMarkdown(specs: SpecCheck, complete: boolean): string {
  const { drifts, new_file_gaps: gaps } = specs;
  const rows = drifts.map(({ severity, spec_id, summary, judgement }) => [
    severity,
    markdownCode(spec_id),
    markdownText(judgement ? `${summary}. Judged ${judgementText(judgement)}` : summary),
  ]);
  const found = [
    totals(specs)
      .map((line) => `- ${line.replace(/ +/g, " ")}`)
      .join("\n"),
    markdownTable(["Severity", "Spec", "What happened"], rows),
    SPEC_ADVICE,
  ];
  return blocks(
    `## ${titleOf(specs)}`,
    ...(drifts.length > 0 ? found : [verdict(complete)]),
    heldLine(specs),
    gaps.length > 0 && ["New files with no spec:", "", ...gaps.map((path) => `- ${markdownCode(path)}`)].join("\n"),
  );
}
