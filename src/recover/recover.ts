import { CATEGORIES } from "../project/context-index/categories.ts";
import { SignalboxError } from "../system/errors.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { stepReporter } from "../system/progress.ts";
import { carryOut } from "./carry-out.ts";
import type { Context, Helpers } from "./context.ts";
import { commandWords, type Decision, decide } from "./decide.ts";
import { describeDiagnosis, describeEvidence, describeProposal, openQuestions } from "./describe.ts";
import { isStuck } from "./diagnosis/assessment.ts";
import { detect } from "./evidence/detect.ts";
import { gather } from "./evidence/gather.ts";
import { checkInfrastructure } from "./infrastructure.ts";
import type { RecoverOptions } from "./options.ts";
import type { RecoverResult } from "./result.ts";

/** Finds out why an agent is stuck and, once that is confirmed, corrects it and keeps the lesson. */
export async function runRecovery(options: RecoverOptions, helpers: Helpers = {}): Promise<RecoverResult> {
  validate(options);
  const notes = new OutcomeNotes();
  const context: Context = { ...helpers, options, notes, started: new Date() };
  const step = stepReporter(helpers);
  step("finding the stall");
  const subject = await detect(options, notes, helpers.signal);
  step("checking infrastructure");
  const infrastructure = await checkInfrastructure(subject, context);
  step("gathering evidence");
  const asksModel = !!helpers.advisor && !!subject.transcript;
  const evidence = await gather(subject, infrastructure.report, notes, asksModel);
  const mayBeStuck = !!options.category || isStuck(evidence) || asksModel;
  if (mayBeStuck) step("diagnosing");
  const decision = mayBeStuck && (await decide(evidence, context, (proposed) => unconfirmed(proposed, context)));
  if (!decision) {
    if (infrastructure.unknown) notes.skipped("preflight", infrastructure.unknown);
    return { ...describeEvidence(evidence), ...notes.outcome() };
  }

  const { assessment, proposal, confirmed } = decision;
  // An unchecked preflight stands in the way of a resume, and none is at stake before the diagnosis is confirmed.
  if (infrastructure.unknown) notes[confirmed ? "notChecked" : "skipped"]("preflight", infrastructure.unknown);
  if (!confirmed || !assessment.category || !proposal) return unconfirmed(decision, context);
  step("correcting");
  return carryOut({ ...decision, category: assessment.category, proposal }, infrastructure, context);
}

function unconfirmed(decision: Decision, { options, notes }: Context): RecoverResult {
  const { evidence, proposal } = decision;
  const needs = proposal
    ? [
        { flag: "--yes", question: "Is this diagnosis correct? If not, name the cause with --category." },
        ...openQuestions(proposal, options),
      ]
    : [{ flag: "--category", question: `What is the cause? One of ${CATEGORIES.join(", ")}.` }];
  return {
    ...describeEvidence(evidence),
    status: "unconfirmed",
    diagnosis: describeDiagnosis(decision),
    correction: proposal && describeProposal(proposal),
    needs,
    ...notes.outcome(),
  };
}

export function validate(options: RecoverOptions): void {
  const { task, blocker, report, reportText, problem, transcript } = options;
  if (task === undefined && !(blocker || report || reportText || problem || transcript)) {
    throw new SignalboxError("Say what is stuck, with --task, --blocker, --report, --problem or --transcript.");
  }
  commandWords(options.fixCommand, "--fix-command");
  commandWords(options.verifyCommand, "--verify-command");
}
