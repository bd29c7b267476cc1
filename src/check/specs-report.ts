import {
  badge,
  bullets,
  type Content,
  code,
  details,
  excerpt,
  heading,
  inMarkdown,
  inTerminal,
  lines,
  listed,
  offPage,
  onPage,
  prose,
  rows,
  searchable,
  section,
  soft,
  stack,
  strong,
} from "../report/report.ts";
import { groupBy } from "../system/collections.ts";
import { count, oneLine, truncate } from "../text/terminal.ts";
import type { Judgement, SpecCheck, SpecDrift } from "./result.ts";

const TONES = { high: "red", medium: "amber", low: "grey" } as const;
const DRIFTS = { content_changed: "code changed", anchor_orphaned: "file deleted", anchor_missing: "file renamed" };

export const rangeOf = ({ git_range }: SpecCheck) => git_range.replace(/\b(\w{7})\w+/g, "$1");

/** Off the page it has the words of ShadowRepo's own check. */
export function specsPart(specs: SpecCheck, complete: boolean): Content {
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

export function driftDetail({ spec_id, summary, judgement }: SpecDrift): Content {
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
