import { inCommit } from "../drift/describe.ts";
import {
  badge,
  bullets,
  type Content,
  code,
  commitId,
  details,
  excerpt,
  figures,
  folded,
  heading,
  inMarkdown,
  inTerminal,
  lines,
  listed,
  notChecked,
  offPage,
  offTerminal,
  onPage,
  place,
  prose,
  type Report,
  rows,
  searchable,
  section,
  sentences,
  soft,
  stack,
  strong,
} from "../report/report.ts";
import { groupBy, unique } from "../system/collections.ts";
import { count, oneLine, truncate } from "../text/terminal.ts";
import { checkAlerts } from "./alerts.ts";
import type { CheckResult, DocFinding, Judgement, SpecCheck, SpecDrift } from "./result.ts";

const TONES = { high: "red", medium: "amber", low: "grey" } as const;
const DRIFTS = { content_changed: "code changed", anchor_orphaned: "file deleted", anchor_missing: "file renamed" };

export function checkReport(result: CheckResult): Report {
  const { docs, fixed, specs, docs_checked: checked } = result;
  const row = (finding: DocFinding) => [strong(placeOf(finding)), "  ", finding.message];
  const body = stack(
    figures(
      checked !== null && ["Docs checked", checked],
      checked !== null && ["Docs that are stale", staleDocs(result), "red"],
      checked !== null && ["Certain renames", fixable(result), "blue"],
      specs && ["Specs drifted", specs.stats.specs_affected, "red"],
      specs && ["New files with no spec", specs.new_file_gaps.length, "amber"],
    ),
    specs && specsPart(specs, result.complete),
    inTerminal(lines(...fixed.map((finding) => [badge("fixed", "green"), " ", row(finding)]))),
    inTerminal(lines(...docs.map(row))),
    offTerminal(section("Docs", stack(docTable(docs, "references"), inMarkdown(docsSummary(result))), docs.length)),
    inTerminal(docsSummary(result)),
    offTerminal(section("Fixed", docTable(fixed, "fixed references"), fixed.length)),
    onPage(folded("Judged to hold", (specs?.held ?? []).map(driftDetail))),
    offTerminal(folded("New files with no spec", (specs?.new_file_gaps ?? []).map(place))),
    notChecked(result),
  );
  return { job: "check", outcome: result, body, banner: bannerOf(result), alerts: checkAlerts(result) };
}

const placeOf = ({ file, line }: DocFinding) => `${file}:${line}`;
const staleDocs = ({ docs }: CheckResult) => unique(docs.map(({ file }) => file)).length;
const fixable = ({ docs }: CheckResult) => docs.filter((finding) => finding.fixable).length;
const rangeOf = ({ git_range }: SpecCheck) => git_range.replace(/\b(\w{7})\w+/g, "$1");
const offer = (result: CheckResult) => fixable(result) > 0 && `\`signalbox check --fix\` rewrites ${fixable(result)}.`;

function bannerOf(result: CheckResult): Report["banner"] {
  const { docs, specs, complete } = result;
  const drifted = specs?.stats.specs_affected ?? 0;
  const found = [
    docs.length > 0 && count(docs.length, "stale reference"),
    drifted > 0 && count(drifted, "drifted spec"),
  ];
  return {
    subject: specs && rangeOf(specs),
    headline:
      found.filter(Boolean).join(", ") || (complete ? "Nothing is stale" : "Nothing stale in what could be checked"),
    lead: sentences(
      "Text that was true when it was written, against the code as it is now.",
      offer(result),
      drifted > 0 && "`signalbox specs update` revises the specs.",
    ),
    needsAttention: docs.length + (specs?.drifts.length ?? 0) > 0,
  };
}

function docsSummary(result: CheckResult): Content {
  const { docs, fixed, docs_checked: checked, skipped, complete } = result;
  if (checked === null) return null;
  const calm = complete ? "No stale references in" : "Nothing stale found so far in";
  return sentences(
    fixed.length > 0 && `Fixed ${count(fixed.length, "reference")}.`,
    docs.length > 0 ? `${count(docs.length, "stale reference")} in ${staleDocs(result)} of` : calm,
    `${count(checked, "doc")}.`,
    offer(result),
    skipped.length > 0 && `${skipped.length} skipped by rule; --json lists them.`,
  );
}

function docTable(findings: DocFinding[], noun: string): Content {
  return searchable(noun, findings, ({ kind }) => kind, [
    { title: "Where", cell: (finding) => place(placeOf(finding)) },
    { title: "Kind", cell: ({ kind }) => badge(kind) },
    {
      title: "What happened",
      cell: (finding) => [onPage(whatHappened(finding)), offPage(finding.message)],
      isMain: true,
    },
    {
      title: "Since",
      cell: ({ commit, date }) => (commit ? [soft(date), " ", commitId(commit)] : badge("uncommitted", "amber")),
      key: ({ date }) => date ?? "9999",
      on: "html",
    },
  ]);
}

function whatHappened(finding: DocFinding): Content {
  const { reference, renamed_to, value, message, fixable, subject } = finding;
  const successor = renamed_to ?? value;
  return lines(
    [code(reference), successor !== null && [" → ", code(successor)], fixable && [" ", badge("certain", "blue")]],
    soft(message.replace(` ${inCommit(finding)}`, ""), subject && `, by “${subject}”`),
  );
}

/** Off the page it has the words of ShadowRepo's own check. */
function specsPart(specs: SpecCheck, complete: boolean): Content {
  const { drifts, held, new_file_gaps: gaps } = specs;
  const calm = complete
    ? "No drift detected. ShadowRepo is up to date."
    : "No drift detected in what could be checked.";
  const totals = totalsOf(specs).slice(drifts.length > 0 ? 0 : gaps.length > 0 ? 2 : 3);
  const driftRow = ({ severity, spec_id, summary, judgement }: SpecDrift) =>
    lines(
      [badge(`[${severity}]`, TONES[severity]), ` ${spec_id} — ${summary}`],
      judgement && `    ${judgementText(judgement)}`,
    );
  return stack(
    offPage(heading(`ShadowRepo Check — ${rangeOf(specs)}`)),
    drifts.length === 0 && offPage(calm),
    inTerminal(lines(...totals, rows(gaps))),
    inMarkdown(bullets(totals.map((line) => line.replace(/ +/g, " ")))),
    inTerminal(listed("Drifts:", drifts.map(driftRow))),
    inMarkdown(driftTable(drifts)),
    onPage(section("Specs", driftTable(drifts), drifts.length)),
    held && offPage(`Judged to hold: ${count(held.length, "spec")} whose code changed`),
    drifts.length > 0 &&
      offPage(
        prose(
          "Run `signalbox specs update` to resolve these drifts, or `signalbox specs accept ID` for a spec that still holds.",
        ),
      ),
  );
}

function totalsOf({ changed_files: files, drifts, stats }: SpecCheck): string[] {
  const specs = [...groupBy(drifts, ({ spec_id }) => spec_id).values()].map(([first]) => first as SpecDrift);
  const rated = (severity: string) => `${specs.filter((spec) => spec.severity === severity).length} ${severity}`;
  const renamed = files.renamed.length > 0 ? `, ${files.renamed.length} renamed` : "";
  return [
    `Files changed:  ${files.modified.length} modified, ${files.added.length} added, ${files.deleted.length} deleted${renamed}`,
    `Specs affected: ${stats.specs_affected} (${Object.keys(TONES).map(rated).join(", ")})`,
    `New gaps:       ${stats.new_files_unanchored} uncovered new files`,
  ];
}

function judgementText({ verdict, reason, evidence }: Judgement): string {
  if (!evidence) return `${verdict}: ${reason}`;
  const where = evidence.line === null ? `removed from ${evidence.file}` : `${evidence.file}:${evidence.line}`;
  return `${verdict}: ${reason} (${where}: ${truncate(oneLine(evidence.quote).trim(), 120)})`;
}

function driftTable(drifts: SpecDrift[]): Content {
  return searchable("drifts", drifts, ({ severity }) => severity, [
    {
      title: "Severity",
      cell: ({ severity }) => badge(severity, TONES[severity]),
      key: ({ severity }) => Object.keys(TONES).indexOf(severity),
    },
    { title: "Spec", cell: (drift) => [onPage(driftDetail(drift)), offPage(code(drift.spec_id))], isMain: true },
    { title: "Drift", cell: ({ drift_type }) => badge(DRIFTS[drift_type]), on: "html" },
    {
      title: "What happened",
      cell: ({ summary, judgement }) => [summary, judgement && `. Judged ${judgementText(judgement)}`],
      on: "markdown",
    },
  ]);
}

function driftDetail({ spec_id, summary, judgement }: SpecDrift): Content {
  const lead = lines(
    [strong(spec_id), judgement && [" ", badge(`judged ${judgement.verdict}`, "blue")]],
    soft(summary),
  );
  if (!judgement) return lead;
  const { file = "", line = null, quote } = judgement.evidence ?? {};
  const caption = line === null ? `Removed from ${file}` : file;
  return details(
    lead,
    stack(prose(judgement.reason), quote && excerpt({ caption, file, text: quote, firstLine: line })),
  );
}
