import { blocks, codeBlock, markdownCode, markdownTable, markdownText } from "../text/markdown.ts";
import { count, printable } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import { type Finding, isOpen, placeOf, stands } from "./finding.ts";
import type { ReviewPlan, ReviewResult } from "./result.ts";
import { describeFunnel, describeProof, describeRange, describeVerdict } from "./wording.ts";

const section = (title: string, body: string, level = "##") => body && `${level} ${title}\n\n${body}`;
const list = (rows: string[]) => rows.map((row) => `- ${markdownText(row)}`).join("\n");
const table = (header: string[], rows: string[][]) =>
  rows.length > 0
    ? markdownTable(
        header,
        rows.map((row) => row.map(markdownText)),
      )
    : "";

/** A round as `review.md`. */
export function reviewMarkdown(result: ReviewResult): string {
  const { findings, plan, coverage_gaps: gaps } = result;
  if (result.round === null) return `# Review\n\n${markdownText(describeVerdict(result))}`;
  const turnedDown = findings.filter((one) => !isOpen(one));
  const rows = <T>(items: T[], row: (item: T) => string) => list(items.map(row));
  return blocks(
    `# Review of ${markdownText(result.slug)}, round ${result.round}`,
    section(
      "Escalations",
      rows(result.escalations, (one) => `${one.finding_id}: ${one.why}`),
    ),
    `${markdownText(describeVerdict(result))} Reviewed: ${markdownText(describeRange(result))}.`,
    section(
      "Not checked",
      rows(result.not_checked, ({ what, why }) => `${what}: ${why}`),
    ),
    section("Findings", findingsTable(findings.filter(stands)) || "None."),
    section("There before this change", findingsTable(findings.filter((one) => isOpen(one) && !stands(one)))),
    ...findings.filter(isOpen).map(findingMarkdown),
    section(
      "Resolved",
      rows(result.resolved, (one) => `${one.finding_id} of round ${one.round} (${one.how}): ${one.claim}`),
    ),
    section(
      "Intentional deviations",
      rows(result.intentional_deviations, (one) => `${one.claim} To record: ${one.canonicalize_as}`),
    ),
    section(
      "Permanent checks",
      rows(result.permanent_checks, (one) => `${one.finding_id}: ${one.check}`),
    ),
    section("Build and tests", healthMarkdown(result)),
    section(
      "Coverage",
      blocks(
        `Read: ${plan.files.length - gaps.length} of ${count(plan.files.length, "file")}.`,
        rows(gaps, (path) => `${path} was left unread`),
      ),
    ),
    planMarkdown(plan),
    section("Notes", list([...result.warnings, ...result.lane_notes.map(({ lane, notes }) => `${lane}: ${notes}`)])),
    section(
      "Turned down",
      table(
        ["ID", "Location", "Claim", "Disposition", "Why"],
        turnedDown.map((one) => [
          one.finding_id,
          placeOf(one),
          one.claim,
          one.disposition,
          one.duplicate_of ?? one.reason ?? "",
        ]),
      ),
    ),
    section(
      "To check again, once what is missing is at hand",
      rows(result.unverified, (one) => `${one.finding_id}: ${one.reason}`),
    ),
    section("Definition of Done", doneTable(result)),
    section("Recommendation", `**${result.recommendation}**`),
    section(
      "Probes",
      table(
        ["ID", "Finding", "Script", "Fixture", "Verdict"],
        result.probes.map((one) => [
          one.id,
          one.finding_id,
          `probes/${one.script}`,
          one.fixture && `probes/${one.fixture}`,
          one.verdict,
        ]),
      ),
    ),
    describeFunnel(result),
  );
}

function findingsTable(findings: Finding[]): string {
  const header = ["ID", "Severity", "Direction", "Route", "Location", "Finding", "Proposed fix", "Proof"];
  return table(
    header,
    findings.map((one) => [
      one.finding_id,
      one.severity,
      one.direction,
      one.route ?? "",
      placeOf(one),
      one.claim,
      one.fix,
      describeProof(one),
    ]),
  );
}

function doneTable({ definition_of_done: rows }: ReviewResult): string {
  return table(
    ["Criterion", "Status", "Notes"],
    rows.map(({ criterion, status, notes }) => [criterion, status, notes]),
  );
}

function findingMarkdown(finding: Finding): string {
  const { trigger, reason, probe, probe_result, introduced_in: source } = finding;
  const lines = (text: string, mark: string) => text.split("\n").map((line) => `${mark}${line}`);
  const edits = probe?.fix.flatMap((edit) => [`--- ${edit.file}`, ...lines(edit.old, "-"), ...lines(edit.new, "+")]);
  const isProved = finding.proof === "executed" && probe && probe_result;
  return blocks(
    `### ${markdownText(finding.finding_id)} at ${markdownCode(placeOf(finding))}`,
    markdownText(finding.claim),
    finding.quote && codeBlock(printable(finding.excerpt?.text ?? finding.quote)),
    list(
      [
        trigger && `Trigger: ${trigger}`,
        reason && `Verdict: ${reason}`,
        source?.branch && `Written on ${source.branch}, in ${source.commit.slice(0, 7)}`,
      ].filter((row): row is string => !!row),
    ),
    isProved && `${markdownCode(joinWords(probe.command))} fails:\n\n${codeBlock(printable(probe_result.output))}`,
    isProved && `It passes with this fix:\n\n${codeBlock(printable(edits?.join("\n") ?? ""), "diff")}`,
  );
}

function healthMarkdown({ base_health, head_health }: ReviewResult): string {
  const stages = ["build", "tests"] as const;
  const row = (stage: (typeof stages)[number]) => [
    stage,
    ...[base_health, head_health].map((at) => `${at[stage].status}: ${at[stage].detail}`),
  ];
  const outputs = stages.map((stage) => head_health[stage].output);
  return blocks(
    table(["", "At the base", "With the change"], stages.map(row)),
    ...outputs.map((output) => output && codeBlock(printable(output))),
  );
}

export function planMarkdown(plan: ReviewPlan): string {
  const choices = [
    `Scope ${plan.scope}: ${plan.scope_reason}`,
    `Base ${plan.base}: ${plan.base_reason}`,
    `Spec: ${plan.spec ?? "none"}`,
    `Standards: ${plan.standards.join(", ")}`,
    ...plan.directions.map(({ name, lanes, why }) => `${name}, ${count(lanes, "lane")}: ${why}`),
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
    chunks.get(path) ?? "",
  ]);
  return section("Plan", blocks(list(choices), table(["File", "Lines", "Risk", "Chunk"], files)));
}

/** The running record: a section for each round, in which a finding that a later round resolved is struck out. */
export function recordMarkdown(all: ReviewResult[]): string {
  const sections = all.map((result) => {
    const { round, findings } = result;
    const row = ({ finding_id, claim, ...place }: Finding) => {
      const text = markdownText(`${finding_id} at ${placeOf(place)}: ${claim}`);
      const later = resolvedBy(all, { round, finding_id });
      return later ? `- ~~${text}~~ (resolved in round ${later.round})` : `- ${text}`;
    };
    const group = (title: string, history: Finding["history"]) =>
      section(
        title,
        findings
          .filter((one) => isOpen(one) && one.history === history)
          .map(row)
          .join("\n"),
        "###",
      );
    const rejected = findings.filter(({ disposition }) => disposition === "rejected-with-reason");
    return blocks(
      `## Round ${round}, ${markdownText(result.date)}`,
      `${markdownText(describeRange(result))}. [Report](round-${round}/review.md), [data](round-${round}/review.json).`,
      group("New", "new"),
      group("Carried", "carried"),
      group("Returned after a fix", "returned"),
      section(
        "Resolved",
        list(result.resolved.map((one) => `${one.finding_id} of round ${one.round}: ${one.how}`)),
        "###",
      ),
      section("Rejected", list(rejected.map((one) => `${one.finding_id} at ${placeOf(one)}: ${one.reason}`)), "###"),
      section("Definition of Done", doneTable(result), "###"),
      section("Recommendation", markdownText(describeVerdict(result)), "###"),
    );
  });
  return blocks(`# Reviews of ${markdownText(all[0]?.slug ?? "")}`, ...sections);
}

type Key = { round: number | null; finding_id: string };

/** The round that resolved the finding, or what it was carried on as. */
function resolvedBy(all: ReviewResult[], key: Key): ReviewResult | undefined {
  const isIt = (one: Key | undefined) => one?.round === key.round && one.finding_id === key.finding_id;
  for (const later of all.filter(({ round }) => (round ?? 0) > (key.round ?? 0))) {
    if (later.resolved.some(isIt)) return later;
    const again = later.findings.find(({ continues }) => isIt(continues));
    if (again) return resolvedBy(all, { round: later.round, finding_id: again.duplicate_of ?? again.finding_id });
  }
  return undefined;
}
