import { diffArrays } from "diff";
import type { Span } from "../../syntax/definitions.ts";
import { type Token, tokensIn } from "../../syntax/tokens.ts";

/** Past this many differing tokens, the whole surrounding code stands for the passage. */
const LONGEST_DIFF = 1500;

const plain = (tokens: Token[]) => tokens.filter(({ kind }) => kind !== "shape");

function spanOver(tokens: Token[]): Span | null {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? { start: first.start, end: last.end } : null;
}

function positionsOf(run: Token[], tokens: Token[]): number[] {
  return [...tokens.keys()].filter((start) => run.every(({ text }, offset) => tokens[start + offset]?.text === text));
}

/** Where a passage of the `before` code stands in the `after` code, edited or not. Null when nothing is left of it. */
export function findPassage(passage: Span, before: Token[], after: Token[]): Span | null {
  const [old, current] = [plain(before), plain(after)];
  const run = tokensIn(old, passage);
  const from = old.indexOf(run[0] as Token);
  const [had, has] = [positionsOf(run, old), positionsOf(run, current)];
  // With fewer copies than before, the one that is left may not be this one.
  const intact = has.length >= had.length ? has[had.indexOf(from)] : undefined;
  if (intact !== undefined) return spanOver(current.slice(intact, intact + run.length));

  const texts = (tokens: Token[]) => tokens.map(({ text }) => text);
  const parts = diffArrays(texts(old), texts(current), { maxEditLength: LONGEST_DIFF });
  if (!parts) return spanOver(current);
  const to = from + run.length;
  const kept: Token[] = [];
  let [oldIndex, newIndex, replacesIt] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    if (added) {
      if (replacesIt || (oldIndex > from && oldIndex < to)) kept.push(...current.slice(newIndex, newIndex + count));
    } else if (!removed) {
      const [first, past] = [Math.max(from - oldIndex, 0), Math.min(to - oldIndex, count)];
      if (first < past) kept.push(...current.slice(newIndex + first, newIndex + past));
    }
    replacesIt = removed && oldIndex < to && oldIndex + count > from;
    if (!added) oldIndex += count;
    if (!removed) newIndex += count;
  }
  return spanOver(kept);
}
