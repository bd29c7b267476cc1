import type { Context } from "../../drift/context.ts";
import { diffOf, shortened } from "../../drift/grounds.ts";
import { groupBy, mapLimited } from "../../system/collections.ts";
import { blocks, codeBlock, markdownCode } from "../../text/markdown.ts";
import { escapeRegExp } from "../../text/names.ts";
import { redact } from "../../text/redact.ts";
import { oneLine } from "../../text/terminal.ts";
import type { Question } from "./questions.ts";

const LONGEST_DIFFS = 36_000;
const SHORTEST_SHARE = 3000;
/** A file's diff of this size is shown whole, since a change often means something only with its neighbours. */
const SHORT_DIFF = 6000;

export async function textOf({ facts }: Context, { page, start, end }: Question): Promise<string> {
  return (await facts.text(page.id)).slice(start, end);
}

/** Each place at which a quoted sentence stands in a text. Its lines may be broken at other words. */
export function findSentence(text: string, sentence: string): { start: number; end: number }[] {
  const words = sentence.match(/\S+/g) ?? [];
  const matches = words.length > 0 ? text.matchAll(new RegExp(words.map(escapeRegExp).join("\\s+"), "g")) : [];
  return Array.from(matches, ({ 0: found, index }) => ({ start: index, end: index + found.length }));
}

export function oldBlobs(questions: Question[]): Record<string, string> {
  const changes = questions.flatMap((question) => question.changes);
  return Object.fromEntries(changes.flatMap(({ file, before }) => (before ? [[file, before.id]] : [])));
}

/** The changes to the code of some sections, each shown once. */
export async function diffFor(context: Context, questions: Question[]): Promise<string> {
  const changes = questions.flatMap((question) => question.changes);
  const pairs = [...groupBy(changes, ({ file, before }) => `${before?.id} ${file}`).values()];
  const diffs = await mapLimited(pairs, 1, async (own) => {
    const { before = null, after = null } = own[0] ?? {};
    const whole = await diffOf(context, before, after, () => true);
    if (whole.length <= SHORT_DIFF) return whole;
    return diffOf(context, before, after, (side, first, count) =>
      own.some(({ lines }) => lines[side].some((line) => line >= first && line < first + count)),
    );
  });
  // What the short ones leave of their shares goes to the long ones.
  let [left, share] = [LONGEST_DIFFS, LONGEST_DIFFS];
  for (const [index, size] of diffs
    .map(({ length }) => length)
    .sort((a, b) => a - b)
    .entries()) {
    share = Math.max(SHORTEST_SHARE, Math.floor(left / (diffs.length - index)));
    if (size > share) break;
    left -= size;
  }
  return redact(diffs.map((diff) => shortened(diff, share)).join("\n"));
}

export function sectionAsText(id: string, question: Question, text: string): string {
  const { page, line, headings, changes, doubt } = question;
  const code = changes.map(({ file, definition }) => markdownCode(definition ? `${file}: ${definition}` : file));
  return blocks(
    `### ${id}: ${markdownCode(`${page.path}:${line}`)} ${oneLine(headings.join(" > "))}`,
    doubt ? `Doubt: ${oneLine(doubt.text)}` : `Its code: ${code.join(", ")}`,
    codeBlock(text),
  );
}
