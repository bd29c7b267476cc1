import type { Finding } from "../finding.ts";
import type { Lane } from "../plan/prepared.ts";
import { checkClaim } from "./claims.ts";
import type { Round } from "./context.ts";
import { groupClaims } from "./grouper.ts";
import { type Briefing, type Reading, walkLane } from "./lane.ts";
import { numbered } from "./numbering.ts";
import { screen } from "./screen.ts";
import { verify } from "./verify.ts";

/** Takes one direction from its lanes to its refuters' verdicts. It waits for no other direction. */
export async function walkDirection(
  round: Round,
  direction: string,
  lanes: Lane[],
  briefing: Briefing,
): Promise<{ readings: Reading[]; findings: Finding[] }> {
  const { run } = round;
  const readings = await run.all(lanes.map((lane) => walkLane(round, lane, briefing)));
  const claims = await Promise.all(
    readings.flatMap(({ lane, findings }) => findings.map((one) => checkClaim(round, lane, one))),
  );
  const grouped = numbered(await groupClaims(run, direction, numbered(claims)));
  const findings = await run.all(grouped.map(async (claim) => verify(round, await screen(round, claim), briefing)));
  return { readings, findings };
}
