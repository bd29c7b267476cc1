import { posix } from "node:path";
import { unique } from "../../system/collections.ts";
import { soughtBy } from "./commands.ts";
import { cite, type Detector, isBrokenLookup, type Position, type Step } from "./detector.ts";
import type { TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { excerpt } from "./text.ts";

const TIMES = 3;
const LEFT_BEHIND = 8;

/** Words that a pattern has for its syntax, and that do not say what is sought. */
const SYNTAX = new Set(
  "func function def class const let var type interface struct export import from src lib test tests spec index json yaml yml tsx jsx mjs get set new".split(
    " ",
  ),
);

interface Miss {
  pattern: string;
  words: string[];
  place: Place;
  index: number;
}

/** Three searches for one thing that all came back empty, where nothing found it later and no edit followed. */
export class FruitlessSearch implements Detector {
  private misses: Miss[] = [];
  private removed = "";

  step(step: Step): void {
    if (step.action.kind === "edit" && !step.failed) {
      const removed = step.action.changes.map(({ before }) => squeezed(before?.slice(0, 2000) ?? ""));
      this.misses = [];
      this.removed = [this.removed, ...removed].join(" ").slice(-20_000);
    }
    const pattern = patternOf(step);
    const words = wordsOf(pattern);
    if (words.length === 0 || isBrokenLookup(step)) return;
    if (!foundNothing(step)) {
      this.misses = this.misses.filter((miss) => !isFoundBy(miss, words, step.output));
    } else if (!this.removed.includes(words.join(""))) {
      // The exception is a search that confirms a removal: it is meant to be empty.
      const miss = { pattern, words, place: { turn: step.turn, line: step.line }, index: step.index };
      this.misses = [...this.misses.slice(-50), miss];
    }
  }

  event(event: TranscriptEvent): void {
    if (event.type === "prompt" && this.misses.length < TIMES) this.misses = [];
  }

  stall({ steps }: Position): Stall | null {
    const groups = this.misses.map((one) => this.misses.filter((other) => seekTheSame(one, other)));
    const [tries = []] = groups.sort((a, b) => b.length - a.length);
    const [first, last] = [tries[0], tries.at(-1)];
    if (!first || !last || tries.length < TIMES || steps - last.index > LEFT_BEHIND) return null;
    const patterns = unique(tries.map(({ pattern }) => `\`${excerpt(pattern, 60)}\``)).slice(0, 4);
    const summary = `${tries.length} searches for one thing found nothing: ${patterns.join(", ")}`;
    const places = tries.map(({ place }) => place).reduce<Place[]>(cite, []);
    return { kind: "fruitless_search", summary, subject: nameIn(first.pattern), output: null, command: null, places };
  }
}

function patternOf({ action }: Step): string {
  if (action.kind === "search") return action.pattern.slice(0, 300);
  if (action.kind === "read") return posix.basename(action.path);
  const sought = action.kind === "command" ? soughtBy(action.command) : null;
  return (sought?.isPath ? posix.basename(sought.pattern) : (sought?.pattern ?? "")).slice(0, 300);
}

function foundNothing({ action, failed, output }: Step): boolean {
  const text = output.replace(/^Exit code 1\s*/, "").trim();
  if (failed && /does not exist|no such file/i.test(text.slice(0, 300))) return true;
  return action.kind !== "read" && /^($|No (files|matches) found|Found 0 |\(.* no output\))/.test(text);
}

function seekTheSame(a: Miss, b: Miss): boolean {
  const shared = a.words.filter((word) => b.words.includes(word));
  return shared.length > Math.min(a.words.length, b.words.length) / 2;
}

function isFoundBy(miss: Miss, words: string[], output: string): boolean {
  return miss.words.every((word) => words.includes(word)) || squeezed(output).includes(miss.words.join(""));
}

function wordsOf(pattern: string): string[] {
  const spaced = pattern.replace(/\\[a-z]/gi, " ").replace(/(?<=[a-z\d])(?=[A-Z])/g, " ");
  return unique(spaced.toLowerCase().match(/[a-z][a-z\d]{2,}/g) ?? []).filter((word) => !SYNTAX.has(word));
}

function squeezed(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d\n]/g, "");
}

/** The longest name in a pattern: `parseCart` in `function parseCart\(`. */
function nameIn(pattern: string): string {
  const names = pattern.replace(/\\[a-z]/gi, " ").match(/\w[\w-]*(?:\.\w+)*/g) ?? [];
  return names.filter((name) => wordsOf(name).length > 0).sort((a, b) => b.length - a.length)[0] ?? pattern;
}
