import { refute } from "../../findings/refute.ts";
import { blocks } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { type Finding, isAtLeast, type Severity } from "../finding.ts";
import { awaitsVerdict } from "./claims.ts";
import type { Round } from "./context.ts";
import { diffsText } from "./diff-text.ts";
import { ruleProbeSection } from "./gates.ts";
import type { Briefing } from "./lane.ts";
import refuterContext from "./refuter-context.md";
import * as sections from "./sections.ts";

const DIFF_BUDGET = 30_000;
const MOST_FILES = 30;

const NOTES: Record<string, string> = {
  "code-style":
    "It is a claim about style, so its measure is the standards below and the code nearby. It needs no probe.",
  tests: "If it says that a test is missing, search for one that would fail on its trigger. That needs no probe.",
  security:
    "An exploit counts only if an outsider controls its input and its numbers hold. Reproduce it against code that your probe starts itself, and against nothing else.",
};

/** Sends a claim at or above the refute level to a fresh refuter, which gets none of the lane's evidence. */
export async function verify(round: Round, finding: Finding, briefing: Briefing): Promise<Finding> {
  const { plan, base_commit } = round.prepared;
  if (!awaitsVerdict(finding) || !plan.refute_level || !isAtLeast(finding.severity, plan.refute_level)) return finding;
  const { finding_id, file, line, quote, severity, claim, trigger } = finding;
  const said = await refute(
    round.run,
    { finding_id, file, line, quote, severity, claim, trigger },
    {
      base: base_commit,
      commands: plan.commands,
      severities: sections.SEVERITY_MEANINGS,
      context: contextFor(round, finding, briefing),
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

function contextFor(round: Round, { file, direction, side }: Finding, { neighbours }: Briefing): string {
  const { prepared } = round;
  const cited = sections.changedFiles(round, [file]);
  const others = sections.changedFiles(round).filter(({ path }) => path !== file);
  const removed = side === "base" && "Its quote and line are from the old version of the file.";
  return fillTemplate(refuterContext, {
    direction,
    base: prepared.base_commit,
    note: blocks(NOTES[direction], removed),
    purpose: sections.purposeSection(prepared),
    diff: diffsText([...cited, ...others].slice(0, MOST_FILES), DIFF_BUDGET),
    context: blocks(
      sections.neighboursSection(neighbours, [file]),
      sections.standardsSection(prepared, [direction], [file]),
      sections.specsSection(prepared, cited),
      ruleProbeSection(round),
    ),
  }).trim();
}
