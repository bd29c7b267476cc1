import { provingProbe, statementOf } from "../../findings/finding.ts";
import type { Health } from "../../findings/health.ts";
import { BadProbeError, type Probe } from "../../findings/probe.ts";
import { describeSeverities } from "../../findings/refute.ts";
import { observe } from "../../findings/run-probe.ts";
import { groupBy } from "../../system/collections.ts";
import { blocks, codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { truncate } from "../../text/terminal.ts";
import { isOpen } from "../finding.ts";
import type { RoundFacts } from "../result.ts";
import type { BriefedRound } from "./briefing.ts";
import type { Claim } from "./claims.ts";
import { awaitsVerdict } from "./claims.ts";
import { runningCode } from "./compare.ts";
import type { Round } from "./context.ts";
import { citedCode, diffsText } from "./diff-text.ts";
import { isAboutBehaviour } from "./directions.ts";
import { gatesSection } from "./gates.ts";
import type { StationAnswer } from "./rulings.ts";
import { applyRulings, definitionOfDone, station } from "./rulings.ts";
import * as sections from "./sections.ts";
import stationPrompt from "./station.md";

type Ruled = Pick<RoundFacts, "definition_of_done" | "intentional_deviations"> & { findings: Claim[] };

/** Brings every claim to its one disposition. With no lane's claim left open and no Definition of Done, no job starts. */
export async function rule(round: BriefedRound, claims: Claim[], health: Health): Promise<Ruled> {
  const { run, prepared } = round;
  const criteria = prepared.definition_of_done;
  if (criteria.length === 0 && !claims.some((one) => isOpen(one) && one.source === "lane")) {
    return { findings: claims, definition_of_done: [], intentional_deviations: [] };
  }
  const hasDecisions = prepared.decisions !== null;
  const first = await ask(round, "station", claims, criteria, health);
  const ruled = first ? applyRulings(claims, await withoutWrongMerges(round, claims, first), hasDecisions) : claims;
  const forgotten = first ? ruled.filter(awaitsVerdict) : [];
  const second = forgotten.length > 0 ? await ask(round, "station/again", forgotten, [], health) : null;
  const findings = (second ? applyRulings(ruled, second, hasDecisions, forgotten) : ruled).map((one) => {
    if (!awaitsVerdict(one)) return one;
    if (second) run.notes.notChecked(`the claim on ${one.file}`, "the station gave it no verdict, twice. Review again");
    return {
      ...one,
      stage: "judged" as const,
      reason: "It needs a second reader, since the station gave no verdict on it.",
    };
  });
  warnOfOverruledProofs(round, claims, findings);
  return {
    findings,
    definition_of_done: definitionOfDone(criteria, first?.definition_of_done ?? []),
    intentional_deviations: [first, second].flatMap((one) => one?.intentional_deviations ?? []),
  };
}

/** Reports give only the number of debunked claims, and one that was proved by running deserves a person's look. */
function warnOfOverruledProofs({ run }: Round, before: Claim[], after: Claim[]): void {
  const proved = new Set(before.flatMap(({ proof, finding_id }) => (proof === "executed" ? finding_id : [])));
  for (const { finding_id, disposition, file, claim, reason } of after) {
    if (disposition !== "debunked" || !proved.has(finding_id)) continue;
    run.notes.warn(`A proved claim on ${file} was dropped: "${truncate(claim, 200)}" ${reason}`);
  }
}

const DIFF_BUDGET = 60_000;
const MOST_FILES = 200;

async function ask(round: BriefedRound, id: string, findings: Claim[], criteria: string[], health: Health) {
  const { run, prepared, gateReport, canRunCode } = round;
  const open = findings.filter(isOpen);
  const claims = open.map(forStation);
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
      gatesSection(gateReport),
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

function forStation(finding: Claim) {
  const { direction, fix, reason, proof, origin } = finding;
  const verdict = awaitsVerdict(finding) ? null : finding.disposition;
  const probe = proof === "executed" ? finding.probe : null;
  const probe_output = probe && truncate(finding.probe_result?.output ?? "", 2000);
  return { ...statementOf(finding), direction, fix, verdict, reason, proof, origin, probe, probe_output };
}

/**
 * The answer without the merges that running disproves. Two proved findings are one defect only if the survivor's fix
 * mends the other too; otherwise fixing the survivor would leave a bug that no report shows. That holds however they
 * were joined, so this looks at the groups that the answer would make, and not at its rows.
 */
async function withoutWrongMerges(round: Round, findings: Claim[], answer: StationAnswer): Promise<StationAnswer> {
  const proofs = new Map(findings.map((one) => [one.finding_id, isOpen(one) ? provingProbe(one) : null]));
  const wasOpen = new Set(findings.filter(isOpen).map(({ finding_id }) => finding_id));
  const merged = applyRulings(findings, answer, false).filter((one) => one.duplicate_of && wasOpen.has(one.finding_id));
  /** What each member of a group is to be a duplicate of. Null for one that stays. */
  const homes = new Map<string, string | null>();
  const split = async ([survivor, members]: [string, Claim[]]) => {
    const kept = [survivor];
    homes.set(survivor, null);
    for (const { finding_id } of members) {
      const own = proofs.get(finding_id);
      const mends = async (id: string) =>
        !own || !(await stillFails(round, { ...own, fix: proofs.get(id)?.fix ?? [] }));
      const home = kept[(await round.run.all(kept.map(mends))).indexOf(true)] ?? null;
      homes.set(finding_id, home);
      if (!home) kept.push(finding_id);
    }
  };
  const groups = [...groupBy(merged, ({ duplicate_of }) => duplicate_of ?? "")];
  await round.run.all(groups.filter(([, members]) => members.some((one) => proofs.get(one.finding_id))).map(split));

  const rows = [...homes].map(([finding_id, home]) => {
    const said = answer.dispositions.find((row) => row.finding_id === finding_id);
    if (!home && said && said.disposition !== "duplicate-of") return said;
    const disposition = home ? ("duplicate-of" as const) : ("confirmed" as const);
    return { finding_id, disposition, duplicate_of: home, reason: null, severity: null, route: said?.route ?? null };
  });
  return { ...answer, dispositions: [...rows, ...answer.dispositions] };
}

function stillFails({ run, prepared, head }: Round, probe: Probe): Promise<boolean> {
  const look = async () => {
    try {
      const seen = await observe(run.workspace, probe, prepared.plan.commands, { commit: head.commit, fixed: true });
      return seen.showsDefect;
    } catch (error) {
      if (error instanceof BadProbeError) return false;
      throw error;
    }
  };
  return run.step("merge", look, { input: probe });
}
