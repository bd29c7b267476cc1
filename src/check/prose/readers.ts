import { z } from "zod";
import type { Context } from "../../drift/context.ts";
import { formatOf } from "../../drift/formats/formats.ts";
import { groundsShape, type QuotedCode } from "../../drift/grounds.ts";
import { squeeze } from "../../findings/citation.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { unique } from "../../system/collections.ts";
import { blocks, codeBlock } from "../../text/markdown.ts";
import { askWhetherHolds } from "../holds.ts";
import { diffFor, findSentence, oldBlobs, sectionAsText, textOf } from "./brief.ts";
import type { Question } from "./questions.ts";
import firstPrompt from "./reader.md";
import secondPrompt from "./second-reader.md";

const verdictShape = { id: z.string(), ...groundsShape("text"), verdict: z.enum(["holds", "wrong", "unclear"]) };
const firstVerdict = z.object({
  ...verdictShape,
  sentence: z.string().nullable().describe("For `wrong`: the text that is false, copied exactly from the section."),
  replacement: z.string().nullable().describe("For `wrong`: what should stand in its place. Empty to delete it."),
});
const secondVerdict = z.object({
  ...verdictShape,
  replacement: z.string().nullable().describe("Null unless the proposed replacement has to be corrected."),
});

type FirstVerdict = z.infer<typeof firstVerdict>;
type SecondVerdict = z.infer<typeof secondVerdict>;

export const reader = defineRole("prose-reader", z.object({ verdicts: z.array(firstVerdict) }));
export const secondReader = defineRole("prose-second-reader", z.object({ verdicts: z.array(secondVerdict) }));

/** A sentence that a reader holds to be false. */
export interface Fault {
  sentence: string;
  replacement: string;
  reason: string;
  evidence: QuotedCode;
}

/** What was made of a section. With no fault, it holds unless it is unclear. */
export interface Reading {
  faults: Fault[];
  isUnclear: boolean;
  reason: string;
}

export interface Read {
  question: Question;
  reading: Reading;
}

const isWrong = ({ verdict }: { verdict: string }) => verdict === "wrong";

function unanswered(ids: string[], verdicts: { id: string }[]): string[] {
  const given = unique(verdicts.map(({ id }) => id));
  return [
    ...ids.filter((id) => !given.includes(id)).map((id) => `${id} has no verdict`),
    ...given.filter((id) => !ids.includes(id)).map((id) => `${id} is not one of the ids`),
  ];
}

async function briefOf(context: Context, questions: Question[]) {
  const sections = await Promise.all(
    questions.map(async (question, index) => ({
      id: `s${index + 1}`,
      question,
      text: await textOf(context, question),
    })),
  );
  const facts = sections.map(({ id, text, question: { page, line, doubt } }) => {
    return { id, file: page.path, line, text, doubt: doubt?.text ?? null };
  });
  return { sections, facts, diff: await diffFor(context, questions), before: oldBlobs(questions) };
}

/** One job for all the sections. Null when it got no answer. */
export async function readFirst(run: Run, context: Context, id: string, questions: Question[]): Promise<Read[] | null> {
  const { sections, facts, diff, before } = await briefOf(context, questions);
  const problemWith = ({ id, sentence, replacement, file }: FirstVerdict) => {
    const section = sections.find((one) => one.id === id);
    if (!section) return [];
    if (!sentence || replacement === null) return `${id}: the verdict wrong needs a sentence and a replacement`;
    const { length } = findSentence(section.text, sentence);
    if (length === 0) return `${id}: the sentence is not in that section. Copy it exactly, with its markup`;
    if (length > 1) return `${id}: the sentence is in that section ${length} times. Quote enough to tell which`;
    if (squeeze(sentence) === squeeze(replacement)) return `${id}: the replacement is the same as the sentence`;
    return !section.question.doubt && formatOf(file ?? "") ? `${id}: ${file} is a doc. Quote the code` : [];
  };
  const verdicts = await askWhetherHolds<{ verdicts: FirstVerdict[] }, FirstVerdict>(run, context, {
    id,
    role: reader,
    template: firstPrompt,
    subject: "the sections",
    values: {
      diff: codeBlock(diff, "diff"),
      sections: blocks(...sections.map(({ id, question, text }) => sectionAsText(id, question, text))),
    },
    input: { sections: facts, diff },
    before,
    verdictsIn: (answer) => answer.verdicts,
    needsQuote: isWrong,
    problemsWith: ({ verdicts }) => [
      ...unanswered(
        sections.map(({ id }) => id),
        verdicts,
      ),
      ...verdicts.filter(isWrong).flatMap(problemWith),
    ],
  });
  if (!verdicts) return null;
  return sections.map(({ id, question }) => {
    const own = verdicts.filter((verdict) => verdict.id === id);
    const faults = own
      .filter(isWrong)
      .flatMap(({ sentence, replacement, reason, evidence }) =>
        sentence && evidence ? { sentence, replacement: replacement ?? "", reason, evidence } : [],
      );
    const unclear = own.find(({ verdict }) => verdict === "unclear");
    return { question, reading: { faults, isUnclear: !!unclear, reason: (unclear ?? own[0])?.reason ?? "" } };
  });
}

/** Leaves each section the faults that a fresh reader agrees with. Null when the job got no answer. */
export async function readAgain(run: Run, context: Context, id: string, accused: Read[]): Promise<Read[] | null> {
  const { sections, facts, diff, before } = await briefOf(
    context,
    accused.map(({ question }) => question),
  );
  const claims = accused.map(({ reading }, index) =>
    reading.faults.map((fault, place) => ({ id: `${sections[index]?.id}.${place + 1}`, ...fault })),
  );
  const shown = sections.map(({ id, question, text }, index) =>
    blocks(sectionAsText(id, question, text), "Claims:", codeBlock(JSON.stringify(claims[index], null, 2), "json")),
  );
  const verdicts = await askWhetherHolds<{ verdicts: SecondVerdict[] }, SecondVerdict>(run, context, {
    id,
    role: secondReader,
    template: secondPrompt,
    subject: "the sentences",
    values: { diff: codeBlock(diff, "diff"), sections: blocks(...shown) },
    input: { sections: facts, claims: claims.flat(), diff },
    before,
    verdictsIn: (answer) => answer.verdicts,
    needsQuote: isWrong,
    problemsWith: ({ verdicts }) =>
      unanswered(
        claims.flat().map(({ id }) => id),
        verdicts,
      ),
  });
  if (!verdicts) return null;
  return accused.map(({ question, reading }, index) => {
    const own = (claims[index] ?? []).map(({ id, ...fault }) => ({
      fault,
      said: verdicts.find((one) => one.id === id),
    }));
    const faults = own.flatMap(({ fault, said }) =>
      said && isWrong(said) ? { ...fault, replacement: said.replacement ?? fault.replacement } : [],
    );
    const unclear = own.find(({ said }) => said?.verdict === "unclear")?.said;
    const reason = unclear?.reason ?? (reading.isUnclear ? reading.reason : (own[0]?.said?.reason ?? ""));
    return { question, reading: { faults, isUnclear: reading.isUnclear || !!unclear, reason } };
  });
}
