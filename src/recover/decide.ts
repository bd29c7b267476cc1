import { isLifecycleTracked } from "../project/context-index/active-plan.ts";
import { CATEGORIES, type Category } from "../project/context-index/categories.ts";
import { SignalboxError } from "../system/errors.ts";
import { withoutSecrets } from "../text/redact.ts";
import { oneLine, printable } from "../text/terminal.ts";
import { joinWords, splitWords } from "../text/words.ts";
import type { Context } from "./context.ts";
import { correctors } from "./corrections/correctors.ts";
import type { Proposal, Situation } from "./corrections/proposal.ts";
import { correctionOfStall } from "./corrections/reproduce-first.ts";
import { type Assessment, isStuck, mayBeSound, overruled, weigh } from "./diagnosis/assessment.ts";
import { type Observations, observe } from "./diagnosis/observations.ts";
import { signsOf } from "./diagnosis/rules.ts";
import { type Evidence, withRemark } from "./evidence/gather.ts";
import type { RecoverResult } from "./result.ts";

/** A diagnosis with what follows from it. Without a category there is no proposal. */
export interface Decision {
  evidence: Evidence;
  assessment: Assessment;
  situation: Situation;
  proposal: Proposal | null;
  confirmed: boolean;
}

const MEANINGS: Record<Category, string> = {
  MISSING_CONTEXT: "it lacked something that the project has written down",
  AMBIGUOUS_SPEC: "a requirement can be read in several ways",
  CONSTRAINT_CONFLICT: "two requirements cannot both be met",
  NOVEL_PROBLEM: "the project has no example to follow",
  TOOL_FAILURE: "a tool or service failed",
  BUDGET_EXHAUSTION: "the task is too large for one dispatch",
};

/**
 * Diagnoses, and lets the user correct that until it is confirmed or declined. Writes nothing. Null when no rule saw
 * a stall and neither did the model, or when the model found that the rules had misread a message.
 */
export async function decide(
  given: Evidence,
  context: Context,
  preview: (decision: Decision) => RecoverResult,
): Promise<Decision | null> {
  const { options, dialogue } = context;
  let evidence = given;
  let category = options.category;
  for (;;) {
    const decision = await diagnose(evidence, category, context);
    if (!decision) return null;
    if (!category && !isStuck(evidence) && decision.assessment.decidedBy !== "agent") return null;
    if (category || (options.yes && decision.proposal)) return { ...decision, confirmed: true };
    if (!dialogue) return decision;
    const reply = await dialogue.review(preview(decision));
    if (reply === "yes" && decision.proposal) return { ...decision, confirmed: true };
    if (reply === "adjust") {
      evidence = withRemark(evidence, (await dialogue.ask("What did the diagnosis miss?")) ?? "");
    } else {
      const choices = CATEGORIES.map((value) => ({ value, label: `${value}: ${MEANINGS[value]}` }));
      const chosen = await dialogue.choose<Category | "stop">("What is the cause?", [
        ...choices,
        { value: "stop", label: "Stop, and write nothing" },
      ]);
      if (chosen === "stop") return decision;
      category = chosen;
    }
  }
}

async function diagnose(evidence: Evidence, chosen: Category | undefined, context: Context): Promise<Decision | null> {
  const observations = await observe(evidence);
  const byRules = weigh(signsOf(evidence, observations));
  const isUnclear = !chosen && (byRules.confidence !== "high" || mayBeSound(evidence));
  const advised = (isUnclear && (await context.advisor?.diagnose(evidence, byRules))) || byRules;
  if (advised.dismissal) {
    if (isStuck(evidence))
      context.notes.warn(`The model set aside what the rules saw: ${oneLine(cleanAnswer(advised.dismissal) ?? "")}`);
    return null;
  }
  const assessment = chosen ? overruled(advised, chosen) : advised;
  const situation = await situationOf(
    evidence,
    assessment.answer ? { ...observations, answer: assessment.answer } : observations,
    context,
  );
  if (!assessment.category) return { evidence, assessment, situation, proposal: null, confirmed: false };

  return {
    evidence,
    assessment,
    situation,
    proposal: await propose(assessment.category, situation, context),
    confirmed: false,
  };
}

/** The correction, with the model's draft where it needs text that the user has not given. */
async function propose(
  category: Category,
  situation: Situation,
  { advisor, dialogue, options }: Context,
): Promise<Proposal> {
  const proposal = correctionOfStall(category, situation) ?? correctors[category](situation);
  // Rules can divide a task's files. A model divides its work.
  const wantsDraft = proposal.question || (category === "BUDGET_EXHAUSTION" && proposal.edit && !situation.answer);
  const draft = wantsDraft ? await advisor?.draft(category, situation, proposal) : null;
  if (!draft) return proposal;
  const answer = cleanAnswer(draft.answer);
  // Which requirement gives way is the user's to say.
  if (category === "CONSTRAINT_CONFLICT") return withDetail(proposal, `The agent recommends: ${answer}`);
  // A model's command runs only when the user has read it, and `--run-fix` was given before it was written.
  const willBeShown = dialogue && !options.runFix;
  const drafted = correctors[category]({ ...situation, answer, fixCommand: willBeShown ? draft.fixCommand : null });
  const complete = { ...drafted, lesson: drafted.lesson && (draft.lesson ?? drafted.lesson) };
  if (willBeShown || !draft.fixCommand) return complete;
  return withDetail(complete, `The agent suggests this as --fix-command: ${joinWords(draft.fixCommand)}`);
}

function withDetail(proposal: Proposal, detail: string): Proposal {
  return { ...proposal, details: [...(proposal.details ?? []), detail] };
}

async function situationOf(
  evidence: Evidence,
  observations: Observations,
  { options, started }: Context,
): Promise<Situation> {
  return {
    evidence,
    observations,
    answer: cleanAnswer(options.answer),
    fixCommand: commandWords(options.fixCommand, "--fix-command"),
    verifyCommand: commandWords(options.verifyCommand, "--verify-command"),
    planIsFrozen: !!evidence.plan && (await isLifecycleTracked(evidence.root, evidence.plan.path)),
    today: started.toISOString().slice(0, 10),
  };
}

/** Asks the user for the text that the proposal lacks, until it is usable or they give none. */
export async function withAnswer(
  decision: Decision,
  category: Category,
  proposal: Proposal,
  { dialogue }: Context,
): Promise<Proposal> {
  let details = proposal.details?.join("\n");
  while (dialogue && proposal.question) {
    const answer = cleanAnswer(await dialogue.ask(proposal.question, details));
    if (!answer) break;
    try {
      return correctors[category]({ ...decision.situation, answer });
    } catch (error) {
      if (!(error instanceof SignalboxError)) throw error;
      details = error.message;
    }
  }
  return proposal;
}

function cleanAnswer(text: string | null | undefined): string | null {
  return printable(withoutSecrets(text ?? "")).trim() || null;
}

export function commandWords(line: string | undefined, flag: string): string[] | null {
  if (line === undefined) return null;
  const words = splitWords(line);
  if (!words?.[0]) throw new SignalboxError(`${flag} needs a program and its arguments, with every quote closed.`);
  if (words.some((word) => /^(&&|\|\|?|;|>>?)$/.test(word))) {
    throw new SignalboxError(`${flag} runs with no shell. For pipes or several commands, write: sh -c '…'`);
  }
  return words;
}
