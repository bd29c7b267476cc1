import { z } from "zod";
import { pathSpellings } from "../../findings/citation.ts";
import { withDependencies } from "../../findings/prepare.ts";
import { describeSeverities } from "../../findings/refute.ts";
import { defineRole } from "../../runs/role.ts";
import { blocks, markdownCode } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { count, truncate } from "../../text/terminal.ts";
import { SEVERITIES } from "../finding.ts";
import type { Lane } from "../plan/prepared.ts";
import type { Round } from "./context.ts";
import { diffsText } from "./diff-text.ts";
import { goalOf, isAboutBehaviour } from "./directions.ts";
import lanePrompt from "./lane.md";
import type { Neighbours } from "./neighbours.ts";
import * as sections from "./sections.ts";

export const severitySchema = z.preprocess(
  (name) => (typeof name === "string" ? name.toUpperCase() : name),
  z.enum(SEVERITIES),
);

const words = z.string().nullable().default(null);

const reported = z.object({
  file: z.string(),
  line: z.int().nullable().default(null),
  quote: words,
  claim: z.string().trim().min(1),
  trigger: words,
  evidence: words,
  severity: severitySchema,
  fix: words,
});

const role = defineRole(
  "lane",
  z.object({ findings: z.array(reported), files_reviewed: z.array(z.string()), notes: words }),
);

export type Reported = z.infer<typeof reported>;

/** What is found out for the lanes, with no model. */
export interface Briefing {
  neighbours: Neighbours[];
  /** A prompt section on what the project's own gates report, or empty. */
  gates: string;
  canRunCode: boolean;
}

export interface Reading {
  lane: Lane;
  answered: boolean;
  findings: Reported[];
  unread: string[];
  notes: string;
}

/** A host's checkouts with dependencies are all made at once, where plain ones are made as it asks for them. */
const MOST_PREPARED_FOR_HOST = 16;

export async function walkLane(round: Round, lane: Lane, briefing: Briefing): Promise<Reading> {
  const { run, prepared } = round;
  const shell = briefing.canRunCode && isAboutBehaviour(lane.direction);
  const isCrowded = run.agentFor(role.name).backend === "host" && prepared.lanes.length > MOST_PREPARED_FOR_HOST;
  const result = await run.ask({
    id: `lane/${lane.id}`,
    role,
    prompt: promptFor(round, lane, { ...briefing, canRunCode: shell }),
    input: { direction: lane.direction, lane: lane.lane, files: lane.files, chunk: lane.chunk },
    model: lane.model,
    effort: lane.effort,
    retries: 1,
    shell,
    ...(shell && !isCrowded && { prepare: withDependencies(run.workspace, prepared.plan.commands) }),
  });
  if (result.status !== "done") return { lane, answered: false, findings: [], unread: lane.files, notes: "" };

  const { findings, files_reviewed, notes } = result.answer;
  const read = new Set(files_reviewed.flatMap((path) => [path, ...pathSpellings(path)]));
  const unread = lane.files.filter((path) => !read.has(path));
  if (unread.length > 0) {
    const what = truncate(unread.join(", "), 300);
    run.notes.notChecked(
      what,
      `${lane.id} left ${count(unread.length, "file")} unread. Review again, with smaller --chunks if it recurs`,
    );
  }
  return { lane, answered: true, findings, unread, notes: notes?.trim() ?? "" };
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

/** Lanes of one direction start from different ends, so that they do not share their blind spots. */
const APPROACHES = [
  "Start from the diff, and work outward to the code that depends on it.",
  "Start from the outside: learn from the callers, tests and docs what is expected of this code, and only then hold the diff against that.",
  "Start from the last file and the smallest edits, which other readers reach when they are tired.",
];

const BAR =
  'Each finding needs a concrete trigger, and one without is thrown away. "`average([])` divides by zero, and returned 0 before" is a finding. "This could be more robust", a better name and a preferred design are not.';

function promptFor(round: Round, lane: Lane, { neighbours, gates, canRunCode }: Briefing): string {
  const { prepared, change } = round;
  const { direction } = lane;
  const files = sections.changedFiles(round, lane.files);
  const others = [...change.keys()].filter((path) => !lane.files.includes(path)).map(markdownCode);
  const shell = `If you can run commands, \`git show ${prepared.base_commit}:PATH\` prints a file as it was, and trying an input on the old and the new code beats reasoning about it. Keep scratch files and caches out of the checkout.`;
  return fillTemplate(lanePrompt, {
    direction,
    goal: goalOf(direction, prepared),
    approach: APPROACHES[(lane.lane - 1) % APPROACHES.length] ?? "",
    purpose: sections.purposeSection(prepared),
    others:
      others.length > 0
        ? ` The change also touches files that other readers have: ${truncate(others.join(", "), 2000)}.`
        : "",
    shell: canRunCode ? shell : "",
    diff: diffsText(files, DIFF_BUDGET),
    context: blocks(
      isAboutBehaviour(direction) && sections.neighboursSection(neighbours, lane.files),
      sections.standardsSection(prepared, [direction], lane.files),
      sections.specsSection(prepared, files),
      sections.lessonsSection(prepared),
      gates,
      sections.ledgerSection(prepared),
    ),
    bar: isAboutBehaviour(direction) ? BAR : "In this direction, `trigger` may be null.",
    severities: describeSeverities(sections.SEVERITY_MEANINGS).replaceAll("\n", "\n  "),
  });
}
