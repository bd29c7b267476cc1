import { markdownCode } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import { isAtLeast } from "../finding.ts";
import type { Lane } from "../plan/prepared.ts";
import { isAboutBehaviour } from "./directions.ts";
import type { Earlier } from "./earlier.ts";
import followUpPrompt from "./follow-up.md";
import type { Reading } from "./reading.ts";

/* Defects come in clusters, and a blind second reader mostly repeats the first. So this one is shown what was found. */

const SUFFIX = "-more";
const LEAST_DEFECTS = 3;

/** Its claims are not repeats of its chunk's, even on the same lines. */
export const isFollowUp = (laneId: string | undefined) => laneId?.endsWith(SUFFIX) ?? false;

/** The further lane that a chunk's readings call for, with the section that briefs it. Known findings call for none. */
export function followUpOf(first: Lane, readings: Reading[], earlier: Earlier[]): { lane: Lane; brief: string } | null {
  const reported = readings.flatMap(({ lane, findings }) => (lane.chunk === first.chunk ? findings : []));
  const known = new Set(earlier.map(({ finding }) => finding.claim));
  const defects = reported.filter(
    ({ claim, severity, direction }) =>
      !known.has(claim) && isAtLeast(severity, "MINOR") && isAboutBehaviour(direction ?? first.direction),
  );
  if (!first.may_follow_up || defects.length < LEAST_DEFECTS) return null;
  const rows = reported.map(({ file, line, claim }) => `- ${truncate(oneLine(`${file}:${line ?? ""} ${claim}`), 400)}`);
  const quiet = first.files.filter((path) => !reported.some(({ file }) => file === path)).map(markdownCode);
  const brief = fillTemplate(followUpPrompt, {
    reported: rows.join("\n"),
    quiet: quiet.length > 0 ? `: it has nothing on ${truncate(quiet.join(", "), 1000)}` : "",
  });
  return { lane: { ...first, id: `${first.id}${SUFFIX}` }, brief: brief.trim() };
}
