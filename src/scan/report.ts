import { appliedCount, fixTable, probeShown } from "../report/findings.ts";
import {
  badge,
  bullets,
  type Content,
  code,
  commitId,
  details,
  excerpt,
  facts,
  folded,
  funnel,
  heading,
  inMarkdown,
  inTerminal,
  lines,
  link,
  offPage,
  onPage,
  output,
  pair,
  panel,
  place,
  prose,
  type Report,
  reportOf,
  searchable,
  section,
  soft,
  stack,
  strong,
  type Tone,
  table,
  tags,
  verbatim,
} from "../report/report.ts";
import { DEFAULT_LIMITS } from "../runs/limits.ts";
import { groupBy } from "../system/collections.ts";
import type { Omission, Outcome } from "../system/outcome.ts";
import { count, firstFew, oneLine } from "../text/terminal.ts";
import type { ScanFixResult, ScanRejection } from "./afterwards.ts";
import { scanAlerts } from "./alerts.ts";
import { placeOf, REPORTED_SEVERITIES, type ScanFinding } from "./finding.ts";
import type { ScanPlan } from "./plan/plan.ts";
import { nameOf } from "./plan/target.ts";
import type { ScanValidation } from "./plan/validate.ts";
import { type AreaSummary, newFindings, type ScanResult } from "./result.ts";

const PROOFS = { executed: "proved by a probe", read: "confirmed by reading" };
const SEVERITY_TONES = { blocker: "red", major: "red", minor: "amber", "low-confidence": "grey", nit: "grey" } as const;
const HANDOFFS = {
  pending: "ready for keel:ship or your own agent",
  done: "handed over",
  failed: "the delegate failed",
  interrupted: "the delegate was cut off",
};
const MOST_NAMED = 5;

type Shown = ScanFinding & { url?: string | null };

/** What became of some findings: its title off the page, and its label on it. */
type Fate = { title: string; label: string; tone: Tone; findings: Shown[] };

export function scanReport(result: ScanResult): Report {
  const { codename, live, behind, areas, reused_jobs: reused, open_questions } = result;
  const fates: Fate[] = [
    { title: "Opened", label: "opened", tone: "green", findings: result.opened },
    {
      title: live ? "Not filed yet" : "Would open",
      label: live ? "not filed yet" : "would open",
      tone: "blue",
      findings: result.would_open,
    },
    { title: "Review-only", label: "review-only", tone: "amber", findings: result.review_only },
    { title: "Duplicates skipped", label: "duplicate", tone: "grey", findings: result.duplicates },
    { title: "Dropped", label: "dropped", tone: "grey", findings: result.dropped },
  ];
  const lag = behind > 0 ? `. Your checkout is ${count(behind, "commit")} behind it` : "";
  const reuse = reused > 0 ? `, ${reused} answered by an earlier scan` : "";
  const handoffs = result.handoffs.map(
    ({ issue_number, status, approved_mutation_scopes: scopes }) =>
      `Issue #${issue_number}: ${HANDOFFS[status]} (scopes: ${scopes.join(", ") || "none"})`,
  );
  const written = stack(
    heading(`${codename} (${modeOf(result)})`),
    `${targetText(result)}${lag}. ${sizeText(areas)}${reuse}.`,
    areaTable(areas),
    ...fates.map((fate) => section(fate.title, bullets(fate.findings.map((one) => findingRow(one, fate))))),
    section("Hand-offs", bullets(handoffs)),
    section("Open questions", byCause(open_questions.map(({ job, why }) => ({ what: job, why })))),
    section("Not checked", byCause(result.not_checked)),
    funnelText(result),
    conclusion(result),
    !result.saved &&
      result.would_open.length > 0 && [
        "Without GitHub: ",
        code("signalbox scan fix [ID…]"),
        ", or ",
        code("signalbox scan reject ID --reason TEXT"),
      ],
  );
  const page = stack(
    pair(!result.saved && funnelOf(result), targetPanel(result)),
    findingTable(fates),
    folded(
      "Open questions",
      open_questions.map(({ job, why }) => [strong(job), ": ", prose(why)]),
    ),
    folded(
      "Areas",
      areas.map(({ name, files, lines }) => [
        place(name),
        " ",
        soft(`${count(files, "file")}, ${count(lines, "line")}`),
      ]),
    ),
  );
  const banner = {
    subject: [result.repository, modeOf(result)].filter(Boolean).join(" · "),
    headline: headlineOf(result),
    lead: prose(conclusion(result).replace(/--live.*/, "`$&`")),
    needsAttention: newFindings(result).length > 0,
  };
  return {
    command: "scan",
    outcome: result,
    body: [offPage(written), onPage(page)],
    banner,
    alerts: scanAlerts(result),
  };
}

function modeOf({ saved, live }: ScanResult): string {
  return saved ? `shard ${saved.shard}` : live ? "live" : "dry run";
}

function findingRow(finding: Shown, { label }: Fate): Content {
  const { severity, type, tier, proof, issue_number, regression_of, justification, suggested_fix } = finding;
  const isIssue = "url" in finding;
  const traits = [severity, type, `tier ${tier}`, proof && PROOFS[proof]].filter(Boolean).join(", ");
  const more = isIssue
    ? [
        regression_of && `Possible regression of #${regression_of}`,
        justification && `Why: ${justification}`,
        suggested_fix && `Fix: ${suggested_fix}`,
        finding.url,
      ]
    : [`${label === "dropped" ? "Dropped" : "Not filed"}: ${finding.why}`];
  const lead = [
    isIssue && issue_number && `Issue #${issue_number} `,
    code(placeOf(finding)),
    ` (${traits})`,
    label !== "dropped" && ` ${finding.finding_id}`,
  ];
  return lines(lead, bullets([finding.description, ...more]));
}

function findingTable(fates: Fate[]): Content {
  const all = fates.flatMap(({ findings, label, tone }) => findings.map((one) => ({ ...one, label, tone })));
  const found = searchable("findings", all, ({ label }) => label, [
    {
      title: "Severity",
      cell: ({ severity }) => badge(severity, SEVERITY_TONES[severity]),
      key: ({ severity }) => REPORTED_SEVERITIES.indexOf(severity),
    },
    { title: "Finding", cell: findingDetail, key: placeOf, isMain: true },
    { title: "Type", cell: ({ type }) => soft(type) },
    {
      title: "Status",
      cell: ({ label, tone, issue_number: number, url = null }) => [
        badge(label, tone),
        number !== null && [" ", link(url, `#${number}`)],
      ],
    },
  ]);
  return section("Findings", found, all.length);
}

function findingDetail(finding: ScanFinding): Content {
  const { file, line, quote, proof, probe, regression_of } = finding;
  const marks = tags(
    place(placeOf(finding)),
    proof && badge(PROOFS[proof], proof === "executed" ? "blue" : "grey"),
    regression_of !== null && badge(`possible regression of #${regression_of}`, "red"),
  );
  return details(
    [prose(finding.description), marks],
    [
      excerpt({ caption: finding.fingerprint ? file : "Quoted, and not found", file, text: quote, firstLine: line }),
      facts({
        "Not filed": prose(finding.why),
        Why: prose(finding.justification),
        Fix: prose(finding.suggested_fix),
        Confidence: `${finding.confidence}, tier ${finding.tier}`,
      }),
      probe && probeShown(probe, [output(finding.probe_output, "✕ Fails as it is", "red")], probe.fix),
    ],
  );
}

/** One row for each cause, since a spent budget can leave hundreds of jobs. */
function byCause(omissions: Omission[]): Content {
  const causes = [...groupBy(omissions, ({ why }) => why)].map(([why, same]) => {
    const names = same.map(({ what }) => what);
    return `${firstFew(names, MOST_NAMED)}: ${why}`;
  });
  return bullets(causes);
}

function headlineOf(result: ScanResult): string {
  const { saved, opened, would_open } = result;
  if (saved) return `${count(saved.candidates, "candidate")} saved`;
  const parts = [
    opened.length > 0 && `${count(opened.length, "issue")} opened`,
    would_open.length > 0 && `${count(would_open.length, "issue")} to file`,
  ];
  const calm = result.complete ? "Nothing new" : "Nothing new in what could be checked";
  return parts.filter(Boolean).join(", ") || (newFindings(result).length > 0 ? "New findings are held back" : calm);
}

function funnelOf({ funnel: { raw_findings: raw }, dropped, duplicates, review_only, opened, would_open }: ScanResult) {
  const fresh = opened.length + would_open.length;
  return funnel(
    { label: "Reported", left: raw },
    { label: "Survived", left: raw - dropped.length, lost: dropped.length > 0 && `${dropped.length} dropped` },
    {
      label: "Remaining",
      left: fresh + review_only.length,
      lost: duplicates.length > 0 && count(duplicates.length, "duplicate"),
    },
    { label: "Fit to file", left: fresh, lost: review_only.length > 0 && `${review_only.length} review-only` },
  );
}

function targetPanel({ remote, base_branch, commit, areas, duplicates_checked, codename }: ScanResult): Content {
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

function funnelText({ funnel, live, saved, would_open, duplicates_checked }: ScanResult): string {
  const start = [
    count(funnel.raw_findings, "raw finding"),
    `${funnel.after_confidence_filter} after the confidence filter`,
  ];
  if (saved) return [...start, `${saved.candidates} saved`].join(" → ");
  return [
    ...start,
    duplicates_checked ? `${count(funnel.duplicates_skipped, "duplicate")} skipped` : "duplicates not checked",
    `${funnel.promoted_regressions} promoted`,
    live ? `${funnel.issues_opened} opened` : `${would_open.length} would open`,
  ].join(" → ");
}

function conclusion({ saved, severities, live, would_open, review_only, complete }: ScanResult): string {
  if (saved) return `Saved ${saved.file}. Give every shard's file to signalbox scan --merge.`;
  const held = review_only.filter(({ reason }) => reason === "security_held" || reason === "max_issues").length;
  const rated = Object.entries(severities).map(([severity, number]) => `${number} ${severity}`);
  const said = [
    Object.values(severities).some(Boolean) && `New: ${rated.join(", ")}.`,
    held > 0 && `${count(held, "new finding is", "new findings are")} held back.`,
    !live && would_open.length > 0 && "To file: --live --approve-scope filesystem,git,github",
  ];
  return (
    said.filter(Boolean).join(" ") || (complete ? "Nothing new to file." : "Nothing new in what could be checked.")
  );
}

function targetText({ remote, base_branch, commit }: ScanResult | ScanPlan): string {
  return `Target: ${nameOf({ remote, branch: base_branch })} at ${commit.slice(0, 12)}`;
}

const total = (areas: AreaSummary[], field: "files" | "lines" | "jobs") =>
  areas.reduce((sum, area) => sum + area[field], 0);

function sizeText(areas: AreaSummary[]): string {
  if (areas.length === 0) return "No file is in scope";
  const size = `${count(total(areas, "files"), "file")} and ${count(total(areas, "lines"), "line")}`;
  return `${size} in ${count(areas.length, "area")}: ${count(total(areas, "jobs"), "scanner job")}`;
}

function areaTable(areas: AreaSummary[]): Content {
  return table(
    ["Area", "Files", "Lines", "Jobs"],
    areas.map((area) => [area.name, area.files, area.lines, area.jobs]),
  );
}

export function scanPlanReport(plan: ScanPlan): Report {
  const { operator_consent: consent, scan_contract: contract } = plan.contract;
  const { maxJobs } = DEFAULT_LIMITS;
  const body = stack(
    `${targetText(plan)}. ${sizeText(plan.areas)}.`,
    areaTable(plan.areas),
    plan.jobs.length >= maxJobs && `A run starts ${maxJobs} jobs by default: raise --max-jobs, or use --shard.`,
    bullets([
      `settings: ${contract.project_policy_sources.join(", ") || "defaults"}`,
      contract.risk_globs.length > 0 && `tier 3: ${contract.risk_globs.join(", ")}`,
      plan.skipped.length > 0 && "left out by rule: see skipped in --json",
      `operator consent: ${consent.status}`,
    ]),
    consent.requires_operator_consent && consent.consent_prompt,
    section("Not checked", byCause(plan.not_checked)),
  );
  return { outcome: plan, body };
}

export function validationReport(result: ScanValidation): Report {
  const said = result.files.flatMap(({ path, status, repo, base_branch, problems }) => [
    `${status.toUpperCase().padEnd(9)}${path}${status === "ok" ? ` (${repo ?? "-"}, base ${base_branch ?? "detected"})` : ""}`,
    ...problems.map((problem) => `  ${problem}`),
  ]);
  const text = said.map(oneLine).join("\n") || "OK       no config file: the defaults apply";
  return reportOf(result, inTerminal(verbatim(text)), inMarkdown(output(text)));
}

export const issueBodyReport = (result: Outcome & { body: string }) =>
  reportOf(result, verbatim(result.body.trimEnd()));

export function scanFixReport(result: ScanFixResult): Report {
  const { fixes, skipped } = result;
  const summary = fixes.length > 0 ? `${appliedCount(fixes)}.` : "The scan has nothing to fix.";
  return reportOf(result, fixTable(fixes), summary, ...skipped.map(({ what, why }) => `Skipped ${what}: ${why}.`));
}

export function rejectionReport(result: ScanRejection): Report {
  const { finding, ledger } = result;
  return reportOf(
    result,
    `${finding.finding_id} at ${placeOf(finding)} is rejected. Commit ${ledger}, so that this holds for everyone.`,
  );
}
