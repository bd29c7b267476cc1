import { needsAttention } from "../../review/conclude.ts";
import { type Finding, isOpen, placeOf, stands } from "../../review/finding.ts";
import type { LoopResult } from "../../review/loop/loop.ts";
import type { Health, ReviewResult } from "../../review/result.ts";
import { describeRange, describeVerdict } from "../../review/wording.ts";
import { count } from "../../text/terminal.ts";
import { outputListing } from "./listing.ts";
import { type Content, code, html, prose } from "./markup.ts";
import { page } from "./page.ts";
import { badge, commitId, facts, folded, funnel, list, panel, place, section } from "./pieces.ts";
import { findingCard } from "./review-finding.ts";

const STATUS_TONES = {
  passed: "green",
  failed: "red",
  skipped: "grey",
  PASS: "green",
  FAIL: "red",
  "N/A": "grey",
} as const;
const RISK_TONES = { high: "red", medium: "amber", low: "grey" } as const;

export function reviewPage(result: ReviewResult & Partial<Pick<LoopResult, "loop">>): string {
  const { plan, round, pull_request: pull } = result;
  const [headline = "", ...rest] = describeVerdict(result).split(/(?<=stands?)\. ?/);
  const subject = [pull ? `${pull.repo}#${pull.number}` : plan.branch, round && `round ${round}`, result.date];
  return page({
    job: "review",
    subject: subject.filter(Boolean).join(" · "),
    headline: round === null ? "Nothing to review" : headline.replace(/(?<=^.)[A-Z]+/, (word) => word.toLowerCase()),
    lead:
      round === null
        ? describeVerdict(result).replace("Nothing to review: t", "T")
        : prose([`${describeRange(result)}.`, ...rest, result.loop?.reason].filter(Boolean).join(" ")),
    needsAttention: needsAttention(result),
    result,
    body: round !== null && [html`<div class="pair">${funnelOf(result)}${checks(result)}</div>`, details(result)],
  });
}

function funnelOf({
  funnel: { produced, duplicates, debunked, rejected, unverified, confirmed },
  findings,
}: ReviewResult) {
  const proved = findings.filter(
    ({ disposition, proof }) => disposition === "confirmed" && proof === "executed",
  ).length;
  const disproved = [debunked > 0 && `${debunked} debunked`, rejected > 0 && `${rejected} rejected`];
  return funnel([
    { label: "Claimed", left: produced },
    { label: "Distinct", left: produced - duplicates, lost: duplicates > 0 && count(duplicates, "duplicate") },
    { label: "Survived", left: confirmed + unverified, lost: disproved.filter(Boolean).join(", −") },
    { label: "Confirmed", left: confirmed, lost: unverified > 0 && `${unverified} unverified` },
    { label: "Proved", left: proved, lost: confirmed > proved && `${confirmed - proved} with no probe` },
  ]);
}

function checks({ plan, head_health, base_health, fail_on }: ReviewResult): Content {
  const health = (stage: keyof Health) => {
    const { status, detail } = head_health[stage];
    const wasRed = status === "failed" && base_health[stage].status === "failed";
    return [badge(status, STATUS_TONES[status]), " ", detail, wasRed && " (it fails at the base too)"];
  };
  return panel(
    "This round",
    facts({
      Build: health("build"),
      Tests: health("tests"),
      Directions: plan.directions.map(({ name }) => name).join(", "),
      Spec: plan.spec,
      "Fails on": fail_on === "BLOCKER" ? "blocker" : `${fail_on.toLowerCase()} and above`,
    }),
  );
}

function details(result: ReviewResult): Content {
  const { findings, resolved, coverage_gaps: gaps, definition_of_done: criteria, plan } = result;
  const [standing, older] = [findings.filter(stands), findings.filter((one) => isOpen(one) && !stands(one))];
  const failures = Object.entries(result.head_health).map(
    ([stage, { status, output }]) => status === "failed" && outputListing(`✕ Output of the ${stage}`, output, "red"),
  );
  const card = (items: Content[]) => html`<div class="card">${list(items)}</div>`;
  const criterionRows = criteria.map(({ criterion, status, notes }) => [
    html`${badge(status, STATUS_TONES[status])} ${prose(criterion)} <small>${prose(notes)}</small>`,
  ]);
  const resolvedRows = resolved.map(({ claim, file, how, fixing_commit: commit }) => [
    html`${prose(claim)}<br>${place(file)} <small>${prose(how)}</small> ${commit && commitId(commit)}`,
  ]);
  const deviationRows = result.intentional_deviations.map(({ claim, canonicalize_as }) => [
    html`${prose(claim)}<br><small>${prose(canonicalize_as)}</small>`,
  ]);
  const fileRows = plan.files.map(({ path, status, added, removed, risk, risk_reason }) => [
    html`${badge(`${risk} risk`, RISK_TONES[risk])} ${place(path)} <small>${status}, +${added} −${removed} · ${risk_reason}</small>`,
  ]);
  return [
    failures,
    section("Findings", standing.length, standing.map(findingCard)),
    section("There before this change", older.length, older.map(findingCard)),
    section("Coverage gaps", gaps.length, card(gaps.map(prose))),
    section("Resolved since an earlier round", resolved.length, card(resolvedRows)),
    section("Definition of Done", criteria.length, card(criterionRows)),
    folded("Claims set aside", findings.filter((one) => !isOpen(one)).map(setAside)),
    folded("Intentional deviations", deviationRows),
    folded("Files in the change", fileRows),
  ];
}

function setAside(finding: Finding): Content {
  const { disposition, duplicate_of: survivor, claim, reason, finding_id } = finding;
  const label =
    { "duplicate-of": "duplicate", "rejected-with-reason": "rejected" }[disposition as string] ?? disposition;
  const why = survivor ? ["The same as ", code(survivor)] : prose(reason ?? "");
  return html`${badge(label)} ${prose(claim)}<br>${place(placeOf(finding))} <small>${finding_id} · ${why}</small>`;
}
