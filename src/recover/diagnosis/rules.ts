import type { Category } from "../../project/context-index/categories.ts";
import { truncate } from "../../text/terminal.ts";
import { isSelfEvident, SELF_EVIDENT } from "../corrections/reproduce-first.ts";
import { FROM_USER } from "../evidence/detect.ts";
import { citation } from "../evidence/documents.ts";
import type { Evidence } from "../evidence/gather.ts";
import { describeStale, isRaised } from "../evidence/stale-names.ts";
import { failureHeadline } from "../failure-text.ts";
import { problemsOf } from "../preflight/report.ts";
import { sentencesOf } from "../terms.ts";
import { STALL_NAMES, type Stall } from "../transcript/summary.ts";
import { CERTAIN } from "./missing-passage.ts";
import type { Observations } from "./observations.ts";

/** One observation, and how strongly it points to a category. About 3 is enough to act on, and 1 is a hint. */
export interface Sign {
  category: Category;
  weight: number;
  text: string;
  /** The observation without its quotes, where it has any. Only this goes into tracked files. */
  distilled?: string;
}

type Rule = (evidence: Evidence, observations: Observations) => Sign[];

/** How agents say each thing about themselves. */
const WORDINGS: { category: Category; pattern: RegExp; distilled: string }[] = [
  {
    category: "AMBIGUOUS_SPEC",
    pattern:
      /\b(unclear|ambig\w+|vague|underspecified|interpretations?|could mean|(does not|doesn't|never) (define|specify|say)|not (defined|specified) in the spec)\b/i,
    distilled: "The agent found a requirement unclear.",
  },
  {
    category: "CONSTRAINT_CONFLICT",
    pattern:
      /\b((?<!merge |409 |dependency )conflict(s|ing)?|contradict\w*|incompatible with the|mutually exclusive|(cannot|can't) (satisfy|do|meet|have) both|(would )?violates?|(forbids|prohibits)\b.*\b(but|yet|while)|(but|yet)\b.*\b(forbids|prohibits))\b/i,
    distilled: "The agent could not meet two requirements at once.",
  },
  {
    category: "NOVEL_PROBLEM",
    pattern:
      /\b(no (existing|prior|established|golden|similar)\b|no (\w+ ){0,2}(patterns?|samples?|examples?|precedent|reference)\b|first[- ](ever|time)|the first \w+ (\w+ )?in (the|this)|never (been )?(used|done)|nothing (similar|like (it|this)))/i,
    distilled: "The agent found no example to follow.",
  },
  {
    category: "BUDGET_EXHAUSTION",
    pattern:
      /\b((ran|running|run) (out of|low on) (context|space|tokens|room|turns|budget|time)|context (window|limit)|(token|iteration|turn) limit|max(imum)? (turns|iterations)|too (large|big) for|(output|response|report) (was|is|got) (truncated|cut off)|only (completed|finished|implemented|got through)|(completed|finished|implemented) (only )?\d+ (out )?of (the )?\d+)\b/i,
    distilled: "The agent did not get through the task in one dispatch.",
  },
];

/** A failure in the project's own code, which no change to the tooling mends. */
const CODE_FAILURE = /assert|expected\b|--- FAIL|error TS\d|(Type|Reference|Syntax|Name)Error|\.\w+:\d+:\d+: /i;

export const MANY_FILES = 8;
export const MANY_CRITERIA = 10;

const quote = (text: string) => `"${truncate(text, 240)}"`;

function isWordedAs(category: Category, text: string): boolean {
  return WORDINGS.some((wording) => wording.category === category && wording.pattern.test(text));
}

function speakerOf(sentence: string, accounts: Evidence["accounts"]): string {
  return accounts.some(({ source, text }) => source === FROM_USER && text.includes(sentence))
    ? "The user"
    : "The agent";
}

const ownAssessment: Rule = ({ accounts, problem, need }) => [
  ...accounts.flatMap(({ category, source }) =>
    category ? [{ category, weight: 2.5, text: `${source} names the category ${category}.` }] : [],
  ),
  ...WORDINGS.flatMap(({ category, pattern, distilled }) => {
    const sentences = sentencesOf(`${problem}\n\n${need}`);
    const index = sentences.findIndex((sentence) => pattern.test(sentence.slice(0, 1000)));
    const said = sentences[index];
    if (!said) return [];
    // "I cannot satisfy both" means nothing without the sentence before it.
    const shown = /\b(both|these|they)\b/i.test(said)
      ? `${truncate(sentences[index - 1] ?? "", 170)} ${said}`.trim()
      : said;
    return [{ category, weight: 2.5, text: `${speakerOf(said, accounts)} said: ${quote(shown)}`, distilled }];
  }),
];

const openQuestion: Rule = ({ accounts, transcript, packet, documents }, { answer, questions: [question] }) => {
  const needsContext = accounts.some(({ status }) => status === "NEEDS_CONTEXT");
  // A transcript's stall, or the agent's own assessment, may have counted this sentence already.
  const asked = (category: Category, text: string, weight: number): Sign[] =>
    (transcript && accounts.length === 0) || isWordedAs(category, text)
      ? []
      : [
          {
            category,
            weight,
            text: `${speakerOf(text, accounts)} asked: ${quote(text)}`,
            distilled: "The agent stopped on an open question.",
          },
        ];
  if (!answer) {
    if (!question || !needsContext) return [];
    const [closest] = documents.search(question);
    const text = `A search of the project's documents found no answer.${closest ? ` The closest is ${citation(closest)}.` : ""}`;
    return [...asked("NOVEL_PROBLEM", question, 1), { category: "NOVEL_PROBLEM", weight: 1, text }];
  }
  const where = citation(answer.passage);
  if (answer.wasGiven) {
    const text = `It had ${where}, which is on the subject and did not settle it.`;
    return [...asked("AMBIGUOUS_SPEC", answer.question, 0.5), { category: "AMBIGUOUS_SPEC", weight: 1, text }];
  }
  const isCertain = answer.passage.score >= CERTAIN;
  const lacked =
    transcript && packet.state === "missing"
      ? "The agent never read that file."
      : "That file was not in the task's context packet.";
  return [
    ...asked("MISSING_CONTEXT", answer.question, needsContext ? 1.5 : 0.5),
    {
      category: "MISSING_CONTEXT",
      weight: isCertain ? 2 : 1,
      text: `The answer ${isCertain ? "is" : "may be"} in ${where}.`,
    },
    { category: "MISSING_CONTEXT", weight: 0.5, text: lacked },
  ];
};

const staleNames: Rule = (evidence) => {
  const { staleNames } = evidence;
  const decisive = staleNames.find((stale) => isRaised(evidence, stale));
  return staleNames.map((stale) => ({
    category: "MISSING_CONTEXT",
    weight: stale === decisive ? 5 : 2 / staleNames.length,
    text: describeStale(stale),
  }));
};

const requirements: Rule = ({ spec, problem }, { vague, conflict }) => {
  const unclear = vague.filter(({ wording }) => wording).slice(0, 3);
  // Two lines that share words with the account are a conflict only if the account says so.
  const isClaimed = isWordedAs("CONSTRAINT_CONFLICT", problem);
  return [
    ...unclear.map(
      ({ id, line, text, wording, raised }): Sign => ({
        category: "AMBIGUOUS_SPEC",
        weight: (raised ? 2.5 : 1) / unclear.length,
        text: `${id} at ${spec?.path}:${line} cannot be tested ("${wording}"): ${quote(text)}`,
        distilled: `${id} of ${spec?.path} is worded so that it cannot be tested.`,
      }),
    ),
    ...conflict.map(
      (side): Sign => ({
        category: "CONSTRAINT_CONFLICT",
        weight: isClaimed ? 1 : 0,
        text: `${citation(side)} says: ${quote(side.text)}`,
        distilled: `One side is ${citation(side)}.`,
      }),
    ),
  ];
};

const tooling: Rule = ({ preflight, errorOutput, problem, transcript }, { tool, failedCommand }) => {
  const failing = preflight?.systems.filter((system) => problemsOf(system).length > 0) ?? [];
  const signs: Sign[] = failing.map((system) => {
    const distilled = `The preflight of ${system.name} failed: ${problemsOf(system).join(", ")}.`;
    const text = system.probe_ok === false ? `${distilled} It said: ${quote(system.probe_error ?? "")}` : distilled;
    return { category: "TOOL_FAILURE", weight: 3 / failing.length, text, distilled };
  });
  if (tool) {
    const distilled = `The tooling is at fault: ${tool.cause}.`;
    return [
      ...signs,
      { category: "TOOL_FAILURE", weight: 4, text: `${distilled} The output has: ${quote(tool.line)}`, distilled },
    ];
  }
  const output = errorOutput || (failedCommand && /\b(fail|crash|exit)/i.test(problem) ? problem : "");
  if (!output || transcript) return signs;
  const weight = CODE_FAILURE.test(output) || !failedCommand ? 0.5 : 2.5;
  const text = `A command failed with: ${quote(failureHeadline(output))}`;
  return [...signs, { category: "TOOL_FAILURE", weight, text, distilled: "A command failed." }];
};

const size: Rule = ({ task, criteria }) => {
  const files = task?.files.length ?? 0;
  const texts = [
    ...(files >= MANY_FILES ? [`The task touches ${files} files.`] : []),
    ...(criteria.length >= MANY_CRITERIA ? [`The task has ${criteria.length} acceptance criteria.`] : []),
  ];
  return texts.map((text) => ({ category: "BUDGET_EXHAUSTION", weight: 1.5, text }));
};

const stalls: Rule = (evidence, observations) => [
  ...(evidence.transcript?.summary.stalls ?? []).map((stall) => {
    const [category, weight] = readingOf(stall, evidence, observations);
    const where = stall.places.map(({ turn, line }) => `turn ${turn}, line ${line}`).join("; ");
    return {
      category,
      weight,
      text: `${stall.summary} (${where})`,
      distilled: `${STALL_NAMES[stall.kind]} (${where}).`,
    };
  }),
  ...(observations.soughtFile
    ? [{ category: "MISSING_CONTEXT" as const, weight: 1, text: `The project has ${observations.soughtFile}.` }]
    : []),
];

function readingOf(
  { kind, output }: Stall,
  { staleNames }: Evidence,
  { answer, soughtFile, tool }: Observations,
): [Category, number] {
  const isKnown = (answer && !answer.wasGiven) || soughtFile || staleNames.length > 0;
  if (isSelfEvident(kind)) return [SELF_EVIDENT[kind][0], 2.5];
  switch (kind) {
    case "spent_context":
      return ["BUDGET_EXHAUSTION", 4.5];
    case "edit_loop":
      return ["CONSTRAINT_CONFLICT", 2.5];
    case "fruitless_search":
      return isKnown ? ["MISSING_CONTEXT", 2] : ["NOVEL_PROBLEM", 2.5];
    case "unanswered_question":
      return isKnown ? ["MISSING_CONTEXT", 2] : ["AMBIGUOUS_SPEC", 2.5];
    case "repeated_failure":
      return !tool && CODE_FAILURE.test(output ?? "") ? ["NOVEL_PROBLEM", 1.5] : ["TOOL_FAILURE", 2];
  }
}

export function signsOf(evidence: Evidence, observations: Observations): Sign[] {
  const rules = [stalls, ownAssessment, openQuestion, staleNames, requirements, tooling, size];
  return rules.flatMap((rule) => rule(evidence, observations));
}
