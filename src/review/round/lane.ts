import { z } from "zod";
import { pathSpellings } from "../../findings/citation.ts";
import { describeSeverities } from "../../findings/refute.ts";
import { defineRole } from "../../runs/role.ts";
import { blocks, markdownCode } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { count, truncate } from "../../text/terminal.ts";
import type { Lane } from "../plan/prepared.ts";
import { affectedDocsSection } from "./affected-docs.ts";
import type { BriefedRound } from "./briefing.ts";
import broadPrompt from "./broad-lane.md";
import { runningCode } from "./compare.ts";
import { diffsText } from "./diff-text.ts";
import { checklistOf, goalOf, isAboutBehaviour } from "./directions.ts";
import { followUpOf } from "./follow-up.ts";
import { gatesSection } from "./gates.ts";
import lanePrompt from "./lane.md";
import { type Reading, type Reported, reportedSchema, sortedSchema, words } from "./reading.ts";
import * as sections from "./sections.ts";

const roleOf = (finding: z.ZodType<Reported>) =>
  defineRole("lane", z.object({ findings: z.array(finding), files_reviewed: z.array(z.string()), notes: words }));
const [narrowRole, broadRole] = [roleOf(reportedSchema), roleOf(sortedSchema)];

/** A host's checkouts with dependencies are all made at once, where plain ones are made as it asks for them. */
const MOST_PREPARED_FOR_HOST = 16;

/** Has every lane read its files. Those that a broad lane leaves unread go to a second reader. */
export async function askLanes(round: BriefedRound): Promise<Reading[]> {
  const { run, prepared } = round;
  const walk = async (lane: Lane) => {
    const first = await askLane(round, lane);
    if (!lane.directions || !first.answered || first.unread.length === 0) return [first];
    const second = await askLane(round, { ...lane, id: `${lane.id}-gap`, files: first.unread });
    return [
      { ...first, lane: { ...lane, files: lane.files.filter((path) => !first.unread.includes(path)) }, unread: [] },
      second,
    ];
  };
  const readings = (await run.all(prepared.lanes.map(walk))).flat();
  for (const { lane, unread } of readings.filter(({ answered, unread }) => answered && unread.length > 0)) {
    run.notes.notChecked(
      truncate(unread.join(", "), 300),
      `${lane.id} left ${count(unread.length, "file")} unread. Review again, with smaller --chunks if it recurs`,
    );
  }
  return [...readings, ...(await askFollowUps(round, readings))];
}

/** The files have been read, so a follow-up that fails or skips one leaves no gap. */
async function askFollowUps(round: BriefedRound, readings: Reading[]): Promise<Reading[]> {
  const due = round.prepared.lanes.flatMap((lane) => followUpOf(lane, readings, round.earlier) ?? []);
  const further = await round.run.all(due.map(({ lane, brief }) => askLane(round, lane, brief)));
  for (const { lane } of further.filter(({ answered }) => !answered)) {
    round.run.notes.warn(`${lane.id} was to look for further defects, and gave no answer.`);
  }
  return further.flatMap((reading) => (reading.answered ? { ...reading, unread: [] } : []));
}

async function askLane(round: BriefedRound, lane: Lane, followUp = ""): Promise<Reading> {
  const { run, prepared } = round;
  const { direction, directions, files, chunk } = lane;
  const shell = round.canRunCode && isAboutBehaviour(direction);
  const isCrowded = run.agentFor("lane").backend === "host" && prepared.lanes.length > MOST_PREPARED_FOR_HOST;
  const result = await run.ask({
    id: `lane/${lane.id}`,
    role: directions ? broadRole : narrowRole,
    prompt: promptFor(round, lane, shell, followUp),
    input: { direction, lane: lane.lane, files, chunk, ...(directions && { directions }) },
    model: lane.model,
    effort: lane.effort,
    retries: 1,
    ...(followUp && { optional: true }),
    ...(shell && runningCode(round)),
    ...(isCrowded && { prepare: undefined }),
  });
  if (result.status !== "done") return { lane, answered: false, findings: [], unread: files, notes: "" };

  const { findings, files_reviewed, notes } = result.answer;
  const read = new Set(files_reviewed.flatMap((path) => [path, ...pathSpellings(path)]));
  return {
    lane,
    answered: true,
    findings,
    unread: files.filter((path) => !read.has(path)),
    notes: notes?.trim() ?? "",
  };
}

/** The files that a lane skipped, and those of a failed lane that no other lane of its direction read. */
export function coverageGaps(readings: Reading[]): string[] {
  const isCovered = (direction: string, path: string) =>
    readings.some(
      ({ lane, unread }) => lane.direction === direction && lane.files.includes(path) && !unread.includes(path),
    );
  const gaps = readings.flatMap(({ lane, answered, unread }) =>
    unread.filter((path) => answered || !isCovered(lane.direction, path)),
  );
  return [...new Set(gaps)].sort();
}

const DIFF_BUDGET = 140_000;
const CALLERS_BUDGET = 16_000;
const LEAST_DOCS_BUDGET = 400;

/** Lanes of one direction start from different ends, so that they do not share their blind spots. */
const APPROACHES = [
  "Start from the diff, and work outward to the code that depends on it.",
  "Start from the outside: learn from the callers, tests and docs what is expected of this code, and only then hold the diff against that.",
  "Start from the last file and the smallest edits, which other readers reach when they are tired.",
];

const BAR =
  'Each finding needs a concrete trigger, and one without is thrown away. "`average([])` divides by zero, and returned 0 before" is a finding. "This could be more robust", a better name and a preferred design are not.';

const COMPARE =
  "Running beats reasoning. For behaviour that existed before, give the `compare` helper one script that prints the results of many inputs, odd ones above all: it shows where the old and the new code differ. Keep scratch files out of the checkout. ";

function promptFor(round: BriefedRound, lane: Lane, canRunCode: boolean, followUp: string): string {
  const { prepared, change, neighbours, gateReport, earlier } = round;
  const { direction, directions } = lane;
  const files = sections.changedFiles(round, lane.files);
  const others = [...change.keys()].filter((path) => !lane.files.includes(path)).map(markdownCode);
  const standards = sections.standardsSection(round, directions ?? [direction], lane.files);
  // A broad lane opens each file and follows its callers itself, so its prompt stays in proportion to the change.
  const diff = diffsText(files, DIFF_BUDGET, directions ? "lines" : "definitions");
  const forCallers = directions ? Math.min(CALLERS_BUDGET, diff.length / 2) : CALLERS_BUDGET;
  const forDocs = directions && Math.max(LEAST_DOCS_BUDGET, diff.length / 4);
  const shared = {
    purpose: sections.purposeSection(prepared),
    others:
      others.length > 0
        ? ` The change also touches files that other readers have: ${truncate(others.join(", "), 2000)}.`
        : "",
    compare: canRunCode ? COMPARE : "",
    diff,
    context: blocks(
      isAboutBehaviour(direction) && sections.neighboursSection(neighbours, lane.files, forCallers),
      standards,
      sections.specsSection(prepared, files),
      (directions || direction === "correctness") && affectedDocsSection(round.affectedDocs, lane.files, forDocs),
      sections.lessonsSection(prepared),
      gatesSection(gateReport),
      sections.ledgerSection(prepared),
      directions && sections.earlierSection(earlier, lane.files),
      followUp,
    ),
    severities: describeSeverities(sections.SEVERITY_MEANINGS).replaceAll("\n", "\n  "),
  };
  if (directions) {
    const asked = directions.filter((name) => isAboutBehaviour(name) || standards || name === direction);
    return fillTemplate(broadPrompt, { ...shared, checklist: checklistOf(asked, prepared.focus) });
  }
  return fillTemplate(lanePrompt, {
    ...shared,
    direction,
    goal: goalOf(direction, prepared),
    approach: APPROACHES[(lane.lane - 1) % APPROACHES.length] ?? "",
    bar: isAboutBehaviour(direction) ? BAR : "In this direction, `trigger` may be null.",
  });
}
