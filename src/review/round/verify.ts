import { refute } from "../../findings/refute.ts";
import { blocks } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { type Finding, isAtLeast, type Severity } from "../finding.ts";
import { awaitsVerdict } from "./claims.ts";
import type { Round } from "./context.ts";
import { citedCode } from "./diff-text.ts";
import { isAboutBehaviour } from "./directions.ts";
import { ruleProbeSection } from "./gates.ts";
import type { Briefing } from "./lane.ts";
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

/** Sends a claim at or above the refute level to a fresh refuter, which gets none of the lane's evidence. */
export async function verify(round: Round, finding: Finding, all: Finding[], briefing: Briefing): Promise<Finding> {
  const { plan, base_commit } = round.prepared;
  if (plan.depth === "standard" && !isAboutBehaviour(finding.direction)) return finding;
  if (!awaitsVerdict(finding) || !plan.refute_level || !isAtLeast(finding.severity, plan.refute_level)) return finding;
  const { finding_id, file, line, quote, severity, claim, trigger } = finding;
  const said = await refute(
    round.run,
    { finding_id, file, line, quote, severity, claim, trigger },
    {
      base: base_commit,
      commands: plan.commands,
      severities: sections.SEVERITY_MEANINGS,
      context: contextFor(round, finding, all, briefing),
    },
  );
  const { verdict, reason, proof, origin, probe, probe_result: result } = said;
  const shown = verdict === "confirmed" ? (said.severity as Severity | null) : null;
  const probe_result = result && {
    status: result.status,
    why: result.why,
    output: result.output,
    fixed_output: result.fixed_output ?? null,
  };
  return { ...finding, disposition: verdict, reason, proof, origin, severity: shown ?? severity, probe, probe_result };
}

function contextFor(round: Round, finding: Finding, all: Finding[], { neighbours }: Briefing): string {
  const { prepared } = round;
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
