import { placeOf, REPORTED_SEVERITIES, type ScanFinding } from "../../scan/finding.ts";
import { hasNewFindings, type ScanResult } from "../../scan/result.ts";
import { count } from "../../text/terminal.ts";
import { conclusion, modeOf, PROOFS, sizeText } from "../scan.ts";
import { codeListing, outputListing, probeListings } from "./listing.ts";
import { type Content, html, link, prose } from "./markup.ts";
import { page } from "./page.ts";
import { badge, commitId, facts, folded, funnel, panel, place, section, type Tone } from "./pieces.ts";
import { expandable, table } from "./table.ts";

const SEVERITY_TONES = { blocker: "red", major: "red", minor: "amber", "low-confidence": "grey", nit: "grey" } as const;

interface Row extends ScanFinding {
  url?: string | null;
  status: string;
  tone: Tone;
}

export function scanPage(result: ScanResult): string {
  const { would_open, opened, duplicates, review_only, dropped, saved } = result;
  const as = (status: string, tone: Tone, findings: ScanFinding[]) => findings.map((one) => ({ ...one, status, tone }));
  const rows = [
    ...as("opened", "green", opened),
    ...as(result.live ? "not filed yet" : "would open", "blue", would_open),
    ...as("review-only", "amber", review_only),
    ...as("duplicate", "grey", duplicates),
    ...as("dropped", "grey", dropped),
  ];
  const questions = result.open_questions.map(({ job, why }) => html`<b>${job}</b>: ${prose(why)}`);
  const areas = result.areas.map(
    (area) => html`${place(area.name)} <small>${count(area.files, "file")}, ${count(area.lines, "line")}</small>`,
  );
  return page({
    job: "scan",
    subject: [result.repository, modeOf(result)].filter(Boolean).join(" · "),
    headline: headlineOf(result),
    lead: prose(conclusion(result).replace(/--live.*/, "`$&`")),
    needsAttention: hasNewFindings(result),
    result,
    body: [
      html`<div class="pair">${!saved && funnelOf(result)}${target(result)}</div>`,
      section("Findings", rows.length, findingTable(rows)),
      folded("Open questions", questions),
      folded("Areas", areas),
    ],
  });
}

function headlineOf(result: ScanResult): string {
  const { saved, opened, would_open } = result;
  if (saved) return `${count(saved.candidates, "candidate")} saved`;
  const parts = [
    opened.length > 0 && `${count(opened.length, "issue")} opened`,
    would_open.length > 0 && `${count(would_open.length, "issue")} to file`,
  ];
  const calm = result.complete ? "Nothing new" : "Nothing new in what could be checked";
  return parts.filter(Boolean).join(", ") || (hasNewFindings(result) ? "New findings are held back" : calm);
}

function funnelOf({ funnel: { raw_findings: raw }, dropped, duplicates, review_only, opened, would_open }: ScanResult) {
  const fresh = opened.length + would_open.length;
  return funnel([
    { label: "Reported", left: raw },
    { label: "Survived", left: raw - dropped.length, lost: dropped.length > 0 && `${dropped.length} dropped` },
    {
      label: "Remaining",
      left: fresh + review_only.length,
      lost: duplicates.length > 0 && count(duplicates.length, "duplicate"),
    },
    { label: "Fit to file", left: fresh, lost: review_only.length > 0 && `${review_only.length} review-only` },
  ]);
}

function target({ remote, base_branch, commit, areas, duplicates_checked, codename }: ScanResult): Content {
  return panel(
    "This scan",
    facts({
      Target: [remote && `${remote}/`, base_branch, " at ", commitId(commit)],
      Scope: sizeText(areas),
      "Existing issues": duplicates_checked ? "compared" : badge("not compared", "amber"),
      Name: codename,
    }),
  );
}

function findingTable(rows: Row[]): Content {
  return table<Row>({
    noun: "findings",
    rows,
    group: ({ status }) => status,
    columns: [
      {
        title: "Severity",
        cell: ({ severity }) => badge(severity, SEVERITY_TONES[severity]),
        key: ({ severity }) => REPORTED_SEVERITIES.indexOf(severity),
      },
      { title: "Finding", cell: findingDetail, key: placeOf, isMain: true },
      { title: "Type", cell: ({ type }) => html`<small>${type}</small>` },
      {
        title: "Status",
        cell: ({ status, tone, issue_number: number, url = null }) => [
          badge(status, tone),
          number !== null && [" ", link(url, `#${number}`)],
        ],
      },
    ],
  });
}

function findingDetail(finding: Row): Content {
  const { file, line, quote, proof, probe, regression_of } = finding;
  const tags = [
    place(placeOf(finding)),
    proof && badge(PROOFS[proof], proof === "executed" ? "blue" : "grey"),
    regression_of !== null && badge(`possible regression of #${regression_of}`, "red"),
  ];
  return expandable(html`${prose(finding.description)}<span class="tags">${tags}</span>`, [
    codeListing(finding.fingerprint ? file : "Quoted, and not found", { file, text: quote, firstLine: line }),
    facts({
      "Not filed": prose(finding.why ?? ""),
      Why: prose(finding.justification),
      Fix: prose(finding.suggested_fix),
      Confidence: `${finding.confidence}, tier ${finding.tier}`,
    }),
    probe && probeListings(probe, [outputListing("✕ Fails as it is", finding.probe_output, "red")], probe.fix),
  ]);
}
