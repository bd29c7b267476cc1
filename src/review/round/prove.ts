import { refute } from "../../findings/refute.ts";
import { blocks } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { isAtLeast, type Severity } from "../finding.ts";
import type { BriefedRound } from "./briefing.ts";
import type { Claim } from "./claims.ts";
import { awaitsVerdict } from "./claims.ts";
import { citedCode } from "./diff-text.ts";
import { isAboutBehaviour } from "./directions.ts";
import { ruleProbeSection } from "./gates.ts";
import refuterContext from "./refuter-context.md";
import * as sections from "./sections.ts";

const CALLERS_BUDGET = 1500;

const NOTES: Record<string, string> = {
  "code-style":
    "It is a claim about style, so its measure is the standards below and the code nearby. It needs no probe.",
  tests: "If it says that a test is missing, search for one that would fail on its trigger. That needs no probe.",
  security:
    "An exploit counts only if an outsider controls its input and its numbers hold. Reproduce it against code that your probe starts itself, and against nothing else.",
};

/** Sends each claim at or above the refute level to a fresh refuter, and runs its probe. */
export function prove(round: BriefedRound, claims: Claim[]): Promise<Claim[]> {
  const { depth, refute_level } = round.prepared.plan;
  const isDue = (one: Claim) =>
    awaitsVerdict(one) &&
    refute_level !== null &&
    isAtLeast(one.severity, refute_level) &&
    (depth !== "standard" || isAboutBehaviour(one.direction));
  return round.run.all(claims.map((one) => (isDue(one) ? askRefuter(round, one, claims) : one)));
}

async function askRefuter(round: BriefedRound, finding: Claim, all: Claim[]): Promise<Claim> {
  const { plan, base_commit } = round.prepared;
  const said = await refute(round.run, finding, {
    base: base_commit,
    commands: plan.commands,
    severities: sections.SEVERITY_MEANINGS,
    context: contextFor(round, finding, all),
  });
  const { verdict, reason, proof, origin, probe, probe_result: result } = said;
  const shown = verdict === "confirmed" ? (said.severity as Severity | null) : null;
  const probe_result = result && {
    status: result.status,
    why: result.why,
    output: result.output,
    fixed_output: result.fixed_output ?? null,
  };
  const severity = shown ?? finding.severity;
  return { ...finding, stage: "judged", disposition: verdict, reason, proof, origin, severity, probe, probe_result };
}

function contextFor(round: BriefedRound, finding: Claim, all: Claim[]): string {
  const { prepared, neighbours } = round;
  const { file, direction, side, fingerprint } = finding;
  const removed = side === "base" && "Its quote and line are from the old version of the file.";
  const repeats = all.filter((one) => one.duplicate_of === finding.finding_id && one.claim !== finding.claim);
  const ofDefinition = neighbours.map((one) => {
    return { ...one, callers: one.callers.filter(({ name }) => name === fingerprint?.definition) };
  });
  return fillTemplate(refuterContext, {
    direction,
    base: prepared.base_commit,
    note: blocks(NOTES[direction], removed),
    purpose: sections.purposeSection(prepared),
    diff: citedCode(round.change, [finding]),
    context: blocks(
      sections.section(
        "The same claim, from other readers",
        "Your verdict settles these too, so debunk the claim only if none of them holds.",
        sections.bullets(repeats.map(({ claim, trigger }) => `${claim} Trigger: ${trigger}`)),
      ),
      sections.neighboursSection(ofDefinition, [file], CALLERS_BUDGET),
      sections.standardsSection(round, [direction], [file]),
      sections.specsSection(prepared, sections.changedFiles(round, [file])),
      ruleProbeSection(round),
    ),
  }).trim();
}
