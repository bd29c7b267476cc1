import { posix } from "node:path";
import { pathsIn } from "../../project/context-index/plan.ts";
import type { Match, Passage } from "../evidence/documents.ts";
import type { Evidence } from "../evidence/gather.ts";
import { sentencesOf, sharedTerms } from "../terms.ts";

export interface FoundAnswer {
  question: string;
  passage: Match;
  /** The agent had this document. */
  wasGiven: boolean;
}

const LIKELY = 0.45;
export const CERTAIN = 0.7;

const WANTS =
  /\?$|\b(need|missing|don't know|do not know|not sure|unsure|(could not|couldn't|cannot|can't) (find|tell|determine))\b/i;

/** What the agent wanted to know, in its own words. Real questions come first. */
export function questionsOf({ need, problem, transcript }: Evidence): string[] {
  const stalls = transcript?.summary.stalls ?? [];
  const asked = stalls.filter(({ kind }) => kind === "unanswered_question" || kind === "fruitless_search");
  const said = [...sentencesOf(need), ...sentencesOf(problem).filter((sentence) => WANTS.test(sentence))];
  const questions = [...asked.map(({ subject }) => subject), ...said];
  return questions.sort((a, b) => Number(b.endsWith("?")) - Number(a.endsWith("?"))).slice(0, 12);
}

/** The passage that best answers one of the questions. One that the agent lacked wins over one nearly as good that it had. */
export function findAnswer(evidence: Evidence, questions: string[]): FoundAnswer | undefined {
  const answers = questions.flatMap((question) =>
    [...passagesNamedIn(evidence, question), ...evidence.documents.search(question).slice(0, 20)]
      .filter(({ score }) => score >= LIKELY)
      .map((passage) => ({ question, passage, wasGiven: wasGiven(evidence, passage) })),
  );
  const worth = (answer: FoundAnswer) => answer.passage.score * (answer.wasGiven ? 0.6 : 1);
  return answers.sort((a, b) => worth(b) - worth(a))[0];
}

/** A document that the question names is the answer, if the agent lacked it. */
function passagesNamedIn(evidence: Evidence, question: string): Match[] {
  const names = pathsIn(question.replace(/[`()"?]/g, " "));
  return evidence.documents.passages
    .filter((passage) => names.some((name) => `/${passage.path}`.endsWith(`/${name}`)) && !wasGiven(evidence, passage))
    .map((passage) => ({ ...passage, score: 1.5 + sharedTerms(question, `${passage.section} ${passage.text}`) / 100 }));
}

function wasGiven({ packet, task, plan, spec, transcript, documents }: Evidence, { path, text }: Passage): boolean {
  // Agents load these by themselves.
  if (/^(CLAUDE|AGENTS)\.md$/.test(path) || (path === spec?.path && packet.state !== "found")) return true;
  if (transcript?.filesRead.some((read) => `/${read.replaceAll("\\", "/")}`.endsWith(`/${path}`))) return true;
  const given = `${packet.original}\n${task?.text ?? ""}`;
  const longestLine = text
    .split("\n")
    .reduce((a, b) => (b.length > a.length ? b : a), "")
    .trim();
  if (longestLine.length > 30 && given.includes(longestLine)) return true;
  // A bare `charter.md` means the one beside the plan, when there are several.
  const isMeantBy = (name: string) =>
    name.includes("/") ||
    posix.dirname(path) === posix.dirname(plan?.path ?? "") ||
    documents.passages.every((other) => other.path === path || posix.basename(other.path) !== name);
  const names = given.match(/[\w./-]+\.\w+/g)?.map((name) => name.replace(/^(\.{1,2}\/)+/, "")) ?? [];
  return names.some((name) => `/${path}`.endsWith(`/${name}`) && isMeantBy(name));
}
