import { z } from "zod";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import { codeBlock, jsonBlock } from "../text/markdown.ts";
import { fillTemplate } from "../text/template.ts";
import { truncate } from "../text/terminal.ts";
import matcherPrompt from "./matcher.md";

export interface Candidate {
  id: string;
  text: string;
}

/** `unknown` means that the matcher gave no answer. The run has then noted that as not checked. */
export type Match = { status: "same"; id: string } | { status: "new" } | { status: "unknown" };

// An issue's number is its id, and models write that as a number.
const matcher = defineRole("matcher", z.object({ same_as: z.union([z.string(), z.number(), z.null()]) }));

const LONGEST_TEXT = 4000;

/** Asks whether `finding`, which is JSON data, is one of the candidates. With no candidate, no job is started. */
export async function findSameDefect(
  run: Run,
  place: string,
  finding: object,
  candidates: Candidate[],
): Promise<Match> {
  if (candidates.length === 0) return { status: "new" };
  const shown = candidates.map(({ id, text }) => ({ id, text: truncate(text, LONGEST_TEXT) }));
  const named = (answer: string | number | null) => shown.find(({ id }) => id === String(answer));
  const result = await run.ask({
    id: `matcher/${place}`,
    role: matcher,
    prompt: fillTemplate(matcherPrompt, {
      finding: jsonBlock(finding),
      candidates: shown.map(({ id, text }) => `Id ${JSON.stringify(id)}:\n${codeBlock(text)}`).join("\n\n"),
    }),
    input: { finding, candidates: shown },
    retries: 1,
    check: ({ same_as }) => (same_as === null || named(same_as) ? null : `${same_as} is not the id of a record`),
  });
  if (result.status !== "done") return { status: "unknown" };
  const same = result.answer.same_as === null ? undefined : named(result.answer.same_as);
  return same ? { status: "same", id: same.id } : { status: "new" };
}
