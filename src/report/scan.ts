import { DEFAULT_LIMITS } from "../runs/limits.ts";
import { placeOf, type ScanFinding } from "../scan/finding.ts";
import type { ScanPlan } from "../scan/plan/plan.ts";
import { nameOf } from "../scan/plan/target.ts";
import type { ScanValidation, ValidatedFile } from "../scan/plan/validate.ts";
import type { AreaSummary, ScanIssue, ScanResult } from "../scan/result.ts";
import { groupBy } from "../system/collections.ts";
import type { Omission } from "../system/outcome.ts";
import { codeBlock } from "../text/markdown.ts";
import { count, oneLine } from "../text/terminal.ts";
import { blocks } from "./outcome.ts";
import { type Layout, viewsOf } from "./run-layout.ts";

export const PROOFS = { executed: "proved by a probe", read: "confirmed by reading" };
const MOST_NAMED = 5;

export const scanViews = viewsOf<ScanResult>((result, layout) => {
  const { heading, plain } = layout;
  const { codename, live, would_open, opened, behind } = result;

  const lag = behind > 0 ? `. Your checkout is ${count(behind, "commit")} behind it` : "";
  const reuse = result.reused_jobs > 0 ? `, ${result.reused_jobs} answered by an earlier scan` : "";
  const section = (title: string, rows: string[]) => rows.length > 0 && `${heading(title)}\n${rows.join("\n")}`;
  const setAside = (finding: ScanFinding) => findingRow(finding, layout, [`Not filed: ${finding.why}`]);
  return blocks(
    heading(`${codename} (${modeOf(result)})`),
    plain(`${targetText(result)}${lag}. ${sizeText(result.areas)}${reuse}.`),
    areaTable(result.areas, layout),
    section(
      "Opened",
      opened.map((issue) => issueRow(issue, layout)),
    ),
    section(
      live ? "Not filed yet" : "Would open",
      would_open.map((issue) => issueRow(issue, layout)),
    ),
    section("Duplicates skipped", result.duplicates.map(setAside)),
    section("Review-only", result.review_only.map(setAside)),
    section(
      "Dropped",
      result.dropped.map((finding) => findingRow(finding, layout, [`Dropped: ${finding.why}`])),
    ),
    section("Hand-offs", handoffRows(result, layout)),
    section(
      "Open questions",
      omissionRows(
        result.open_questions.map(({ job, why }) => ({ what: job, why })),
        layout,
      ),
    ),
    section("Not checked", omissionRows(result.not_checked, layout)),
    plain(funnelText(result)),
    plain(conclusion(result)),
  );
});

export function modeOf({ saved, live }: ScanResult): string {
  return saved ? `shard ${saved.shard}` : live ? "live" : "dry run";
}

function findingRow(finding: ScanFinding, { code, plain }: Layout, details: string[], prefix = ""): string {
  const { severity, type, tier, proof, description } = finding;
  const facts = [severity, type, `tier ${tier}`, proof && PROOFS[proof]].filter(Boolean).join(", ");
  const lines = [description, ...details].map((line) => `\n  - ${plain(line)}`);
  return `- ${prefix}${code(placeOf(finding))} (${facts})${lines.join("")}`;
}

function issueRow(issue: ScanIssue, layout: Layout): string {
  const details = [
    issue.regression_of && `Possible regression of #${issue.regression_of}`,
    issue.justification && `Why: ${issue.justification}`,
    issue.suggested_fix && `Fix: ${issue.suggested_fix}`,
    issue.url,
  ];
  const given = details.filter((detail) => typeof detail === "string" && detail !== "") as string[];
  return findingRow(issue, layout, given, issue.issue_number ? `Issue #${issue.issue_number} ` : "");
}

function handoffRows({ handoffs }: ScanResult, { plain }: Layout): string[] {
  const words = {
    pending: "ready for keel:ship or your own agent",
    done: "handed over",
    failed: "the delegate failed",
    interrupted: "the delegate was cut off",
  };
  return handoffs.map(({ issue_number, status, approved_mutation_scopes: scopes }) => {
    return `- ${plain(`Issue #${issue_number}: ${words[status]} (scopes: ${scopes.join(", ") || "none"})`)}`;
  });
}

/** One row for each cause, since a spent budget can leave hundreds of jobs. */
function omissionRows(omissions: Omission[], { plain }: Layout): string[] {
  return [...groupBy(omissions, ({ why }) => why)].map(([why, same]) => {
    const named = same.slice(0, MOST_NAMED).map(({ what }) => what);
    const more = same.length > MOST_NAMED ? ` and ${same.length - MOST_NAMED} more` : "";
    return `- ${plain(`${named.join(", ")}${more}: ${why}`)}`;
  });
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

export function conclusion({ saved, severities, live, would_open, review_only, complete }: ScanResult): string {
  if (saved) return `Saved ${saved.file}. Give every shard's file to signalbox scan --merge.`;
  const held = review_only.filter(({ reason }) => reason === "security_held" || reason === "max_issues").length;
  const rated = Object.entries(severities).map(([severity, number]) => `${number} ${severity}`);
  const sentences = [
    Object.values(severities).some(Boolean) && `New: ${rated.join(", ")}.`,
    held > 0 && `${count(held, "new finding is", "new findings are")} held back.`,
    !live && would_open.length > 0 && "To file: --live --approve-scope filesystem,git,github",
  ];
  return (
    sentences.filter(Boolean).join(" ") || (complete ? "Nothing new to file." : "Nothing new in what could be checked.")
  );
}

function targetText({ remote, base_branch, commit }: ScanResult | ScanPlan): string {
  return `Target: ${nameOf({ remote, branch: base_branch })} at ${commit.slice(0, 12)}`;
}

const total = (areas: AreaSummary[], field: "files" | "lines" | "jobs") =>
  areas.reduce((sum, area) => sum + area[field], 0);

export function sizeText(areas: AreaSummary[]): string {
  if (areas.length === 0) return "No file is in scope";
  const size = `${count(total(areas, "files"), "file")} and ${count(total(areas, "lines"), "line")}`;
  return `${size} in ${count(areas.length, "area")}: ${count(total(areas, "jobs"), "scanner job")}`;
}

function areaTable(areas: AreaSummary[], { table }: Layout): string | false {
  const rows = areas.map(({ name, files, lines, jobs }) => [name, `${files}`, `${lines}`, `${jobs}`]);
  return rows.length > 0 && table(["Area", "Files", "Lines", "Jobs"], rows);
}

export const planViews = viewsOf<ScanPlan>((plan, layout) => {
  const { plain, heading } = layout;
  const { operator_consent: consent, scan_contract: contract } = plan.contract;
  const facts = [
    `settings: ${contract.project_policy_sources.join(", ") || "defaults"}`,
    contract.risk_globs.length > 0 && `tier 3: ${contract.risk_globs.join(", ")}`,
    plan.skipped.length > 0 && "left out by rule: see skipped in --json",
    `operator consent: ${consent.status}`,
  ];
  const { maxJobs } = DEFAULT_LIMITS;
  return blocks(
    plain(`${targetText(plan)}. ${sizeText(plan.areas)}.`),
    areaTable(plan.areas, layout),
    plan.jobs.length >= maxJobs && `A run starts ${maxJobs} jobs by default: raise --max-jobs, or use --shard.`,
    facts.flatMap((fact) => (fact ? `- ${plain(fact)}` : [])).join("\n"),
    consent.requires_operator_consent && plain(consent.consent_prompt),
    !plan.complete && [heading("Not checked"), ...omissionRows(plan.not_checked, layout)].join("\n"),
  );
});

function validationText({ files }: ScanValidation): string {
  const row = ({ path, status, repo, base_branch, problems }: ValidatedFile) => {
    const facts = status === "ok" ? ` (${repo ?? "-"}, base ${base_branch ?? "detected"})` : "";
    return [`${status.toUpperCase().padEnd(9)}${path}${facts}`, ...problems.map((problem) => `  ${problem}`)];
  };
  return files.flatMap(row).map(oneLine).join("\n") || "OK       no config file: the defaults apply";
}

export const validationViews = {
  text: validationText,
  markdown: (result: ScanValidation) => codeBlock(validationText(result)),
};
