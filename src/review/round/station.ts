import { describeSeverities } from "../../findings/refute.ts";
import { blocks, codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { truncate } from "../../text/terminal.ts";
import { type Finding, isOpen } from "../finding.ts";
import type { Health, RoundFacts } from "../result.ts";
import { awaitsVerdict } from "./claims.ts";
import { runningCode } from "./compare.ts";
import type { Round } from "./context.ts";
import { citedCode, diffsText } from "./diff-text.ts";
import { isAboutBehaviour } from "./directions.ts";
import { applyRulings, definitionOfDone } from "./dispositions.ts";
import { withoutWrongMerges } from "./distinct.ts";
import * as sections from "./sections.ts";
import stationPrompt from "./station.md";
import { station } from "./station-role.ts";

export interface Evidence {
  health: Health;
  /** A prompt section on what the project's own gates report, or empty. */
  gates: string;
  canRunCode: boolean;
}

type Consolidated = Pick<RoundFacts, "findings" | "definition_of_done" | "intentional_deviations">;

/** Brings every claim to its one disposition. With no lane's claim left open and no Definition of Done, no job starts. */
export async function consolidate(round: Round, claims: Finding[], evidence: Evidence): Promise<Consolidated> {
  const { run, prepared } = round;
  const criteria = prepared.definition_of_done;
  if (criteria.length === 0 && !claims.some((one) => isOpen(one) && one.source === "lane")) {
    return { findings: claims, definition_of_done: [], intentional_deviations: [] };
  }
  const hasDecisions = prepared.decisions !== null;
  const first = await ask(round, "station", claims, criteria, evidence);
  const ruled = first ? applyRulings(claims, await withoutWrongMerges(round, claims, first), hasDecisions) : claims;
  const forgotten = first ? ruled.filter(awaitsVerdict) : [];
  const second = forgotten.length > 0 ? await ask(round, "station/again", forgotten, [], evidence) : null;
  const findings = (second ? applyRulings(ruled, second, hasDecisions, forgotten) : ruled).map((one) => {
    if (!awaitsVerdict(one)) return one;
    if (second) run.notes.notChecked(`the claim on ${one.file}`, "the station gave it no verdict, twice. Review again");
    return { ...one, reason: "It needs a second reader, since the station gave no verdict on it." };
  });
  warnOfOverruledProofs(round, claims, findings);
  return {
    findings,
    definition_of_done: definitionOfDone(criteria, first?.definition_of_done ?? []),
    intentional_deviations: [first, second].flatMap((one) => one?.intentional_deviations ?? []),
  };
}

/** Reports give only the number of debunked claims, and one that was proved by running deserves a person's look. */
function warnOfOverruledProofs({ run }: Round, before: Finding[], after: Finding[]): void {
  const proved = new Set(before.flatMap(({ proof, finding_id }) => (proof === "executed" ? finding_id : [])));
  for (const { finding_id, disposition, file, claim, reason } of after) {
    if (disposition !== "debunked" || !proved.has(finding_id)) continue;
    run.notes.warn(`A proved claim on ${file} was dropped: "${truncate(claim, 200)}" ${reason}`);
  }
}

const DIFF_BUDGET = 60_000;
const MOST_FILES = 200;

async function ask(
  round: Round,
  id: string,
  findings: Finding[],
  criteria: string[],
  { health, gates, canRunCode }: Evidence,
) {
  const { run, prepared } = round;
  const open = findings.filter(isOpen);
  const claims = open.map(asClaim);
  const runsCode = canRunCode && open.some((one) => awaitsVerdict(one) && isAboutBehaviour(one.direction));
  const cited = new Set(open.map(({ file }) => file));
  const files = sections.changedFiles(round).sort((a, b) => Number(cited.has(b.path)) - Number(cited.has(a.path)));
  const stages = Object.entries(health).map(([stage, { status, detail, output }]) =>
    blocks(`With the change, ${stage}: ${status} (${detail}).`, output && codeBlock(output)),
  );
  const walk =
    "Give each of these a row in `definition_of_done`, with the criterion as it is written here. Check it against the change, and mark it `PASS`, `FAIL` or `N/A`, with what you saw in `notes`.";
  const prompt = fillTemplate(stationPrompt, {
    purpose: sections.purposeSection(prepared),
    decisions: sections.section("Recorded decisions", prepared.decisions ? sections.quoted(prepared.decisions) : ""),
    // Only the Definition of Done is about the change as a whole, and a refuter has read the code of the graver claims.
    diff:
      criteria.length > 0
        ? diffsText(files.slice(0, MOST_FILES), DIFF_BUDGET)
        : truncate(citedCode(round.change, open.filter(awaitsVerdict)), DIFF_BUDGET),
    compare: runsCode ? " Where a script can show it, run the trigger, with the `compare` helper or your shell." : "",
    health: blocks(...stages),
    context: blocks(
      sections.standardsSection(
        round,
        open.map(({ direction }) => direction),
        [...cited],
      ),
      gates,
    ),
    claims: codeBlock(claims.map((claim) => JSON.stringify(claim)).join("\n"), "json"),
    severities: describeSeverities(sections.SEVERITY_MEANINGS),
    done:
      sections.section("Definition of Done", walk, criteria.map((criterion) => `- ${criterion}`).join("\n")) ||
      "Leave `definition_of_done` empty.",
  });
  const result = await run.ask({
    id,
    role: station,
    prompt,
    input: { claims, definition_of_done: criteria },
    retries: 1,
    ...(runsCode && runningCode(round)),
  });
  return result.status === "done" ? result.answer : null;
}

function asClaim(finding: Finding) {
  const { finding_id, direction, severity, file, line, quote, claim, trigger, fix, reason, proof, origin } = finding;
  const verdict = awaitsVerdict(finding) ? null : finding.disposition;
  const probe = proof === "executed" ? finding.probe : null;
  const probe_output = probe && truncate(finding.probe_result?.output ?? "", 2000);
  const judged = { verdict, reason, proof, origin, probe, probe_output };
  return { finding_id, direction, severity, file, line, quote, claim, trigger, fix, ...judged };
}
