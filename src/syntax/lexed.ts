import { partitionPoint } from "../text/lines.ts";
import { blankSpans, findLexemes } from "./comments.ts";
import type { Span } from "./definitions.ts";
import type { CommentStyle } from "./languages.ts";

/** A string, from its opening quote to past its closing one. */
export interface Literal extends Span {
  /** As written, between the quotes. */
  content: string;
}

export interface Brackets extends Span {
  sign: string;
  parent: Brackets | undefined;
}

const QUOTE = /^(?:r#+"|"""|'''|.)/s;
const TEMPLATE_START = /^[/[]/;

/** A text's comments, strings and brackets, in any language and with no parser. Offsets are the same in every view. */
export class Lexed {
  /** Without comments. */
  readonly code: string;
  /** Without comments, and with nothing between the quotes of a string. */
  readonly skeleton: string;
  readonly comments: Span[];
  readonly literals: Literal[] = [];
  #brackets: Brackets[] | undefined;

  constructor(text: string, style: CommentStyle) {
    const lexemes = findLexemes(text, style);
    this.comments = lexemes.filter(({ isComment }) => isComment);
    this.code = blankSpans(text, this.comments);
    const hidden = lexemes.map(({ start, end, isComment }) => {
      if (isComment) return { start, end };
      const written = text.slice(start, end);
      const quote = QUOTE.exec(written)?.[0] ?? "";
      const content = written.slice(quote.length, -quote.replace("r", "").length);
      if (!TEMPLATE_START.test(quote)) this.literals.push({ start, end, content });
      return { start: start + 1, end: end - 1 };
    });
    this.skeleton = blankSpans(text, hidden);
  }

  /** The innermost pair of brackets that holds an offset, its own signs included. One left open runs to the end. */
  bracketsAt(offset: number): Brackets | undefined {
    this.#brackets ??= pairBrackets(this.skeleton);
    let pair = this.#brackets[partitionPoint(this.#brackets, ({ start }) => start <= offset) - 1];
    while (pair && pair.end <= offset) pair = pair.parent;
    return pair;
  }

  literalAt(offset: number): Literal | undefined {
    const literal = this.literals[partitionPoint(this.literals, ({ end }) => end <= offset)];
    return literal && literal.start <= offset ? literal : undefined;
  }

  literalsIn({ start, end }: Span): Literal[] {
    const past = (offset: number) => partitionPoint(this.literals, (literal) => literal.start < offset);
    return this.literals.slice(past(start), past(end));
  }

  /** What the commas between a pair of brackets divide, without the space around each. */
  itemsOf(pair: Span): Span[] {
    const { skeleton } = this;
    const items: Span[] = [];
    let start = pair.start + 1;
    let angles = 0;
    for (let index = start; index < pair.end; index++) {
      const sign = skeleton[index] as string;
      if ("([{".includes(sign)) index = (this.bracketsAt(index)?.end ?? pair.end) - 1;
      else if (sign === "<" && /[\w:]/.test(skeleton[index - 1] as string)) angles++;
      else if (sign === ">" && angles > 0 && !"=-".includes(skeleton[index - 1] as string)) angles--;
      else if ((sign === "," && angles === 0) || index === pair.end - 1) {
        const item = skeleton.slice(start, index);
        const length = item.trimEnd().length;
        if (length > 0) items.push({ start: start + item.search(/\S/), end: start + length });
        start = index + 1;
      }
    }
    return items;
  }
}

function pairBrackets(skeleton: string): Brackets[] {
  const pairs: Brackets[] = [];
  let open: Brackets | undefined;
  for (const { 0: sign, index } of skeleton.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(sign)) {
      open = { sign, start: index, end: skeleton.length, parent: open };
      pairs.push(open);
    } else if (open && "([{"[")]}".indexOf(sign)] === open.sign) {
      open.end = index + 1;
      open = open.parent;
    }
  }
  return pairs;
}
