import { dirname, join, relative } from "node:path";
import {
  badge,
  type Content,
  code,
  commitId,
  facts,
  folded,
  funnel,
  inMarkdown,
  inTerminal,
  lines,
  listed,
  notChecked,
  offPage,
  offTerminal,
  onPage,
  output,
  pair,
  panel,
  place,
  prose,
  type Report,
  rows,
  section,
  sentences,
  soft,
  stack,
  strong,
  table,
  title,
} from "../../report/report.ts";
import { count } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";
import { brokenByChange, needsAttention } from "../conclude.ts";
import { isOpen, placeOf, type ReviewFinding, stands } from "../finding.ts";
import type { ReviewPlan, ReviewResult } from "../result.ts";
import { describeFunnel, describeProof, describeRange, describeVerdict } from "../wording.ts";
import { reviewAlerts } from "./alerts.ts";
import { findingShown, isLeading, lastLines } from "./finding.ts";

const STAGES = ["build", "tests"] as const;
const TONES = { passed: "green", failed: "red", skipped: "grey", PASS: "green", FAIL: "red", "N/A": "grey" } as const;
const RISK_TONES = { high: "red", medium: "amber", low: "grey" } as const;
const VERDICT_TONES = { APPROVE: "green", CONDITIONAL: "amber", REJECT: "red" } as const;

/** A round. As Markdown it is `review.md`. `after` tells what came after it, and `ending` does so in a sentence. */
export function reviewReport(result: ReviewResult, after?: Content, ending?: string): Report {
  const nothing = offPage(stack(inMarkdown(title("Review")), describeVerdict(result), notChecked(result)));
  const body = stack(result.round === null ? nothing : roundShown(result), offPage(after));
  return { command: "review", outcome: result, body, banner: bannerOf(result, ending), alerts: reviewAlerts(result) };
}

function bannerOf(result: ReviewResult, ending: string | undefined): Report["banner"] {
  const { plan, round, pull_request: pull } = result;
  const [headline = "", ...rest] = describeVerdict(result).split(/(?<=stands?)\. ?/);
  return {
    subject: [pull ? `${pull.repo}#${pull.number}` : plan.branch, round && `round ${round}`, result.date]
      .filter(Boolean)
      .join(" · "),
    headline: round === null ? "Nothing to review" : headline.replace(/(?<=^.)[A-Z]+/, (word) => word.toLowerCase()),
    lead:
      round === null
        ? headline.replace("Nothing to review: t", "T")
        : sentences(`${describeRange(result)}.`, ...rest, ending),
    needsAttention: needsAttention(result),
  };
}

function roundShown(result: ReviewResult): Content {
  const { findings, plan, head_health } = result;
  const standing = findings.filter(stands);
  const leading = standing.filter((one) => isLeading(one, result.fail_on));
  const lesser = standing.filter((one) => !leading.includes(one));
  const older = findings.filter((one) => isOpen(one) && !stands(one));
  const escalations = result.escalations.map(({ finding_id, why }) => `${finding_id}: ${why}`);
  const resolved = result.resolved.map(({ finding_id, round, claim, file, how, fixing_commit: commit }) => [
    offPage(`${finding_id} of round ${round} (${how}): ${claim}`),
    onPage(lines(prose(claim), [place(file), " ", soft(prose(how)), " ", commit && commitId(commit)])),
  ]);
  const deviations = result.intentional_deviations.map(({ claim, canonicalize_as }) => [
    offPage(`${claim} To record: ${canonicalize_as}`),
    onPage(lines(prose(claim), soft(prose(canonicalize_as)))),
  ]);
  const lasting = result.permanent_checks.map(({ finding_id, check }) => `${finding_id}: ${check}`);
  const failures = STAGES.filter((stage) => head_health[stage].status === "failed");
  return stack(
    offPage(
      lines(
        title(`Review of ${result.slug}, round ${result.round}`),
        inTerminal(`${describeRange(result)}. Directions: ${directionsOf(plan)}.`),
      ),
    ),
    inTerminal(listed("Look at these first:", escalations)),
    inMarkdown(
      stack(
        listed("Escalations", escalations),
        `${describeVerdict(result)} Reviewed: ${describeRange(result)}.`,
        notChecked(result),
      ),
    ),
    onPage(pair(funnelOf(result), settingOf(result))),
    onPage(failures.map((stage) => output(head_health[stage].output, `✕ Output of the ${stage}`, "red"))),
    inTerminal(stack(...leading.map((one) => findingShown(one)))),
    offTerminal(
      section("Findings", [findingsShown(leading, true), standing.length === 0 && inMarkdown("None.")], leading.length),
    ),
    foldedFindings("Lesser findings", lesser),
    foldedFindings("There before this change", older),
    onPage(listed("Coverage gaps", result.coverage_gaps.map(prose))),
    offPage(listed("Resolved:", resolved)),
    onPage(listed("Resolved since an earlier round", resolved)),
    onPage(listed("Definition of Done", result.definition_of_done.map(criterionShown))),
    onPage(folded("Claims set aside", findings.filter((one) => !isOpen(one)).map(setAside))),
    folded("Intentional deviations:", deviations),
    inTerminal(stack(listed("Checks that would catch the whole kind:", lasting), closingLines(result))),
    inMarkdown(stack(listed("Permanent checks", lasting), recordSections(result))),
    onPage(folded("Files in the change", plan.files.map(fileShown))),
  );
}

const directionsOf = ({ directions }: ReviewPlan) => directions.map(({ name }) => name).join(", ");

/** A line each in a terminal, and closed at first on a page. */
function foldedFindings(name: string, findings: ReviewFinding[]): Content {
  const inOneLine = (one: ReviewFinding) => `${one.finding_id} ${placeOf(one)}: ${one.claim}`;
  return stack(
    inTerminal(listed(`${name}:`, findings.map(inOneLine))),
    offTerminal(section(name, findingsShown(findings, false), findings.length)),
  );
}

function findingsShown(findings: ReviewFinding[], areOpen: boolean): Content {
  const header = ["ID", "Severity", "Direction", "Route", "Location", "Finding", "Proposed fix", "Proof"];
  const row = (one: ReviewFinding) => [
    one.finding_id,
    one.severity,
    one.direction,
    one.route,
    placeOf(one),
    one.claim,
    one.fix,
    describeProof(one),
  ];
  return stack(inMarkdown(table(header, findings.map(row))), ...findings.map((one) => findingShown(one, areOpen)));
}

function funnelOf({
  funnel: { produced, duplicates, debunked, rejected, unverified, confirmed },
  findings,
}: ReviewResult) {
  const proved = findings.filter(
    ({ disposition, proof }) => disposition === "confirmed" && proof === "executed",
  ).length;
  const disproved = [debunked > 0 && `${debunked} debunked`, rejected > 0 && `${rejected} rejected`];
  return funnel(
    { label: "Claimed", left: produced },
    { label: "Distinct", left: produced - duplicates, lost: duplicates > 0 && count(duplicates, "duplicate") },
    { label: "Survived", left: confirmed + unverified, lost: disproved.filter(Boolean).join(", −") },
    { label: "Confirmed", left: confirmed, lost: unverified > 0 && `${unverified} unverified` },
    { label: "Proved", left: proved, lost: confirmed > proved && `${confirmed - proved} with no probe` },
  );
}

function settingOf({ plan, head_health, base_health, fail_on }: ReviewResult): Content {
  const [build, tests] = STAGES.map((stage) => {
    const { status, detail } = head_health[stage];
    const wasRed = status === "failed" && base_health[stage].status === "failed";
    return [badge(status, TONES[status]), " ", detail, wasRed && " (it fails at the base too)"];
  });
  const failsOn = fail_on === "BLOCKER" ? "blocker" : `${fail_on.toLowerCase()} and above`;
  return panel(
    "This round",
    facts({ Build: build, Tests: tests, Directions: directionsOf(plan), Spec: plan.spec, "Fails on": failsOn }),
  );
}

function criterionShown({ criterion, status, notes }: ReviewResult["definition_of_done"][number]): Content {
  return [onPage(badge(status, TONES[status]), " "), prose(criterion), " ", soft(prose(notes))];
}

function fileShown({ path, status, added, removed, risk, risk_reason }: ReviewPlan["files"][number]): Content {
  return [
    badge(`${risk} risk`, RISK_TONES[risk]),
    " ",
    place(path),
    " ",
    soft(`${status}, +${added} −${removed} · ${risk_reason}`),
  ];
}

function setAside(finding: ReviewFinding): Content {
  const { disposition, duplicate_of: survivor, claim, reason, finding_id } = finding;
  const why = survivor ? ["The same as ", code(survivor)] : prose(reason);
  return lines(
    [badge(disposition.replace(/-.*/, "")), " ", prose(claim)],
    [place(placeOf(finding)), " ", soft(finding_id, " · ", why)],
  );
}

/** How a terminal ends: with the verdict, where it stays in sight. */
function closingLines(result: ReviewResult): Content {
  const { build_test, head_health, recommendation } = result;
  // In an incomplete round, an unverified finding may only lack its refuter. What was not checked names the remedy.
  const isActionable = (one: ReviewFinding) => stands(one) && (result.complete || one.disposition === "confirmed");
  return stack(
    listed(
      "Definition of Done, not met:",
      result.definition_of_done.filter(({ status }) => status === "FAIL").map(criterionShown),
    ),
    lines(
      `Build ${build_test.build}`,
      `Tests ${build_test.tests}`,
      rows(brokenByChange(result).map((stage) => output(lastLines(head_health[stage].output)))),
    ),
    notChecked(result),
    lines(
      describeFunnel(result),
      badge(describeVerdict(result), VERDICT_TONES[recommendation]),
      `Report: ${nearby(result.handoff_md)}`,
    ),
    result.findings.some(isActionable) && soft(nextSteps(result)),
  );
}

function nextSteps({ handoff_md, slug, pull_request }: ReviewResult): string {
  const folder = dirname(dirname(handoff_md));
  const out = folder.endsWith(join("plans", slug, "reviews")) ? [] : ["--out", nearby(folder)];
  const which = joinWords([...(pull_request ? ["--pr", String(pull_request.number)] : []), ...out]);
  const command = (words: string) => `signalbox review ${words} ${which}`.trim();
  return `Next: ${command("fix [ID…]")}, or ${command("reject ID --reason TEXT")}`;
}

function nearby(path: string): string {
  const short = relative(process.cwd(), path);
  return short.startsWith("..") ? path : short;
}

/** What `review.md` keeps beyond the findings. */
function recordSections(result: ReviewResult): Content {
  const { plan, coverage_gaps: gaps, base_health, head_health } = result;
  const health = STAGES.map((stage) => [
    stage,
    ...[base_health, head_health].map((at) => `${at[stage].status}: ${at[stage].detail}`),
  ]);
  const turnedDown = result.findings
    .filter((one) => !isOpen(one))
    .map((one) => [one.finding_id, placeOf(one), one.claim, one.disposition, one.duplicate_of ?? one.reason]);
  const probes = result.probes.map((one) => [
    one.id,
    one.finding_id,
    `probes/${one.script}`,
    one.fixture && `probes/${one.fixture}`,
    one.verdict,
  ]);
  const read = `Read: ${plan.files.length - gaps.length} of ${count(plan.files.length, "file")}.`;
  return stack(
    section(
      "Build and tests",
      stack(
        table(["", "At the base", "With the change"], health),
        ...STAGES.map((stage) => output(head_health[stage].output)),
      ),
    ),
    section("Coverage", stack(read, rows(gaps.map((path) => `${path} was left unread`)))),
    planSection(plan),
    listed("Notes", [...result.warnings, ...result.lane_notes.map(({ lane, notes }) => `${lane}: ${notes}`)]),
    section("Turned down", table(["ID", "Location", "Claim", "Disposition", "Why"], turnedDown)),
    listed(
      "To check again, once what is missing is at hand",
      result.unverified.map(({ finding_id, reason }) => `${finding_id}: ${reason}`),
    ),
    doneSection(result),
    section("Recommendation", strong(result.recommendation)),
    section("Probes", table(["ID", "Finding", "Script", "Fixture", "Verdict"], probes)),
    describeFunnel(result),
  );
}

export function doneSection({ definition_of_done }: ReviewResult): Content {
  const criteria = definition_of_done.map(({ criterion, status, notes }) => [criterion, status, notes]);
  return section("Definition of Done", table(["Criterion", "Status", "Notes"], criteria));
}

export function planSection(plan: ReviewPlan): Content {
  const choices = [
    `Depth: ${plan.depth ?? "full"}`,
    `Scope ${plan.scope}: ${plan.scope_reason}`,
    `Base ${plan.base}: ${plan.base_reason}`,
    `Spec: ${plan.spec ?? "none"}`,
    `Standards: ${plan.standards.join(", ")}`,
    ...plan.directions.map(
      ({ name, lanes, why }) => `${name}${plan.depth === "standard" ? "" : `, ${count(lanes, "lane")}`}: ${why}`,
    ),
    ...plan.dropped.map(({ name, why }) => `${name} is dropped: ${why}`),
    ...plan.excluded.map(({ path, why }) => `${path} is left out: ${why}`),
  ];
  const chunks = new Map(
    plan.chunks.flatMap(({ name, files, note }) => files.map((path) => [path, note ? `${name} (${note})` : name])),
  );
  const files = plan.files.map(({ path, added, removed, risk, risk_reason }) => [
    path,
    `+${added} -${removed}`,
    `${risk}: ${risk_reason}`,
    chunks.get(path),
  ]);
  return section("Plan", stack(rows(choices), table(["File", "Lines", "Risk", "Chunk"], files)));
}
