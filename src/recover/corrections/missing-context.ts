import { posix } from "node:path";
import { blocks } from "../../text/markdown.ts";
import { truncate } from "../../text/terminal.ts";
import { citation, type Passage } from "../evidence/documents.ts";
import { describeStale, isRaised, type StaleName } from "../evidence/stale-names.ts";
import { keywordsOf } from "../terms.ts";
import { gist, type Proposal, type Situation } from "./proposal.ts";

/** Gives the agent what it lacked: a document, the names that the code has now, or a fact from the user. */
export function supplyContext({ evidence, observations, answer }: Situation): Proposal {
  const { staleNames, documents, files } = evidence;
  const path = answer?.replace(/^\.\//, "");
  if (path && (files.includes(path) || documents.passages.some((passage) => passage.path === path))) {
    const best = documents.search(observations.questions.join(" ")).find((match) => match.path === path);
    return addDocument(best ?? { path, section: "", line: 1, text: "" }, null);
  }
  const passage = observations.answer?.wasGiven === false ? observations.answer.passage : undefined;
  const raised = staleNames.find((stale) => isRaised(evidence, stale));
  const stale = raised ?? (passage ? undefined : staleNames[0]);
  if (stale) return updateNames(stale, staleNames, answer);
  if (passage) return addDocument(passage, answer);
  if (observations.soughtFile)
    return addDocument({ path: observations.soughtFile, section: "", line: 1, text: "" }, answer);
  return addFact(keywordsOf(observations.questions[0] ?? evidence.task?.title ?? ""), answer);
}

function addDocument(passage: Passage, remark: string | null): Proposal {
  const { path, section, text } = passage;
  const name = posix.basename(path);
  const subject = section ? `"${section}"` : "its subject";
  return {
    action: `Add ${path} to the context packet, and dispatch the task again.`,
    cause: `${path} was left out`,
    prevention: `List ${path} in the plan's context for every task that touches ${subject}.`,
    packetTitle: name,
    guidance: blocks(
      `Read \`${path}\`${section && `, section "${section}"`}. It has what the last attempt lacked.`,
      remark,
    ),
    attachment: text && `From ${citation(passage)}:\n\n${truncate(text.trim(), 4000)}`,
    lesson: {
      summary: `${name} was left out of the packet`,
      pattern: `Put ${path} in the context packet of tasks that touch ${subject}`,
      antiPattern: `Assuming that the agent knows what ${name} says without being given it`,
    },
  };
}

function updateNames({ name, fate }: StaleName, all: StaleName[], remark: string | null): Proposal {
  return {
    action: "Tell the agent what has become of the names in the task, and dispatch it again.",
    cause: `the task names ${name}, which is gone`,
    prevention: "Run `signalbox check` on a plan before its tasks are dispatched.",
    packetTitle: "names that have changed",
    guidance: blocks(
      "The code has changed since the task was written.",
      all.map((stale) => `- ${describeStale(stale)}`).join("\n"),
      remark,
    ),
    lesson: {
      summary: "the task named code that had since changed",
      pattern: `Check a task's paths and names against the code before dispatch: ${name} ${fate}`,
      antiPattern: "Assuming that the code still looks as it did when the plan was written",
    },
  };
}

function addFact(topic: string, fact: string | null): Proposal {
  const known = {
    action: "Add the missing information to the context packet, and dispatch the task again.",
    cause: `no document covers ${topic || "what the task needs"}`,
    prevention: "Write this down in a spec or an ADR, so that plans can point to it.",
  };
  if (!fact) return { ...known, question: "What did the agent lack? Give a file's path, or the information itself." };
  const lesson = {
    summary: "a needed fact was in no document",
    pattern: `Tell tasks of this kind: ${gist(fact)}`,
    antiPattern: "Assuming that the agent knows what is written nowhere",
  };
  return { ...known, packetTitle: "missing information", guidance: fact, lesson };
}
