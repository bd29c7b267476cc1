import type { CheckResult, DocFinding, SpecDrift } from "../../check/result.ts";
import { inCommit } from "../../drift/describe.ts";
import { unique } from "../../system/collections.ts";
import { count } from "../../text/terminal.ts";
import { codeListing } from "./listing.ts";
import { type Content, code, html, prose } from "./markup.ts";
import { page } from "./page.ts";
import { badge, commitId, figures, folded, place, section } from "./pieces.ts";
import { expandable, table } from "./table.ts";

const TONES = { high: "red", medium: "amber", low: "grey" } as const;
const DRIFTS = { content_changed: "code changed", anchor_orphaned: "file deleted", anchor_missing: "file renamed" };

export function checkPage(result: CheckResult): string {
  const { docs, fixed, specs, docs_checked: checked, complete } = result;
  const drifts = specs?.drifts ?? [];
  const drifted = specs?.stats.specs_affected ?? 0;
  const fixable = docs.filter((finding) => finding.fixable).length;
  const found = [
    docs.length > 0 && count(docs.length, "stale reference"),
    drifted > 0 && count(drifted, "drifted spec"),
  ];
  const advice = [
    fixable > 0 && `\`signalbox check --fix\` rewrites ${fixable}.`,
    drifted > 0 && "`signalbox specs update` revises the specs.",
  ];
  const docFigures: Parameters<typeof figures>[0] = [
    ["Docs checked", checked ?? 0],
    ["Docs that are stale", unique(docs.map(({ file }) => file)).length, "red"],
    ["Certain renames", fixable, "blue"],
  ];
  const specFigures: Parameters<typeof figures>[0] = [
    ["Specs drifted", drifted, "red"],
    ["New files with no spec", specs?.new_file_gaps.length ?? 0, "amber"],
  ];
  return page({
    job: "check",
    subject: specs?.git_range.replace(/\b(\w{7})\w+/g, "$1"),
    headline:
      found.filter(Boolean).join(", ") || (complete ? "Nothing is stale" : "Nothing stale in what could be checked"),
    lead: prose(
      ["Text that was true when it was written, against the code as it is now.", ...advice].filter(Boolean).join(" "),
    ),
    needsAttention: docs.length + drifts.length > 0,
    result,
    body: [
      figures([...(checked === null ? [] : docFigures), ...(specs ? specFigures : [])]),
      section("Specs", drifts.length, driftTable(drifts)),
      section("Docs", docs.length, docTable(docs, "references")),
      section("Fixed", fixed.length, docTable(fixed, "fixed references")),
      folded("Judged to hold", (specs?.held ?? []).map(driftDetail)),
      folded("New files with no spec", (specs?.new_file_gaps ?? []).map(place)),
    ],
  });
}

function docTable(rows: DocFinding[], noun: string): Content {
  return table({
    noun,
    rows,
    group: ({ kind }) => kind,
    columns: [
      { title: "Where", cell: ({ file, line }) => place(`${file}:${line}`) },
      { title: "Kind", cell: ({ kind }) => badge(kind) },
      { title: "What happened", cell: whatHappened, isMain: true },
      {
        title: "Since",
        cell: ({ commit, date }) =>
          commit ? html`<small>${date}</small> ${commitId(commit)}` : badge("uncommitted", "amber"),
        key: ({ date }) => date ?? "9999",
      },
    ],
  });
}

function whatHappened(finding: DocFinding): Content {
  const { reference, renamed_to, value, message, fixable, subject } = finding;
  const successor = renamed_to ?? value;
  const change = [
    code(reference),
    successor !== null && [" → ", code(successor)],
    fixable && [" ", badge("certain", "blue")],
  ];
  return html`${change}<br><small>${message.replace(` ${inCommit(finding)}`, "")}${subject && html`, by “${subject}”`}</small>`;
}

function driftTable(rows: SpecDrift[]): Content {
  return table({
    noun: "drifts",
    rows,
    group: ({ severity }) => severity,
    columns: [
      {
        title: "Severity",
        cell: ({ severity }) => badge(severity, TONES[severity]),
        key: ({ severity }) => Object.keys(TONES).indexOf(severity),
      },
      { title: "Spec", cell: driftDetail, isMain: true },
      { title: "Drift", cell: ({ drift_type }) => badge(DRIFTS[drift_type]) },
    ],
  });
}

function driftDetail({ spec_id, summary, judgement }: SpecDrift): Content {
  const lead = html`<b>${spec_id}</b>${judgement && [" ", badge(`judged ${judgement.verdict}`, "blue")]}<br><small>${summary}</small>`;
  if (!judgement) return lead;
  const { evidence, reason } = judgement;
  const quoted =
    evidence &&
    codeListing(evidence.line === null ? `Removed from ${evidence.file}` : evidence.file, {
      file: evidence.file,
      text: evidence.quote,
      firstLine: evidence.line,
    });
  return expandable(lead, html`<p>${prose(reason)}</p>${quoted}`);
}
