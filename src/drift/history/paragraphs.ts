import { partitionPoint } from "../../text/lines.ts";
import { similarity } from "../../text/names.ts";

/** A paragraph, list item or table row. */
export interface Paragraph {
  /** On one line, so that a reflow leaves it the same. */
  text: string;
  /** Its whole lines, as some version of its page has them. */
  source: string;
}

interface Placed extends Paragraph {
  /** Counts from 1. */
  line: number;
}

/** What runs on for longer than this is a table or a listing, whose lines each have a history of their own. */
const LONGEST_PARAGRAPH = 4000;
const BEGINS_PARAGRAPH = /^(?:[-*+] |\d+[.)] |\||#|```|~~~)/;
const STANDS_ALONE = /^(?:\||#|```|~~~)/;

/** One version of a page. Most questions are settled by a search, so it is split only when one is not. */
export class Paragraphs {
  readonly #text: string;
  #split: { paragraphs: Placed[]; byText: Map<string, Placed> } | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  at(line: number): Paragraph | undefined {
    const { paragraphs } = this.#parts;
    return paragraphs[partitionPoint(paragraphs, (paragraph) => paragraph.line <= line) - 1];
  }

  /** The paragraph as this page has it, reflowed or not. It is known to hold `word`. */
  same(paragraph: Paragraph, word: string): Paragraph | undefined {
    if (this.#hasLines(paragraph.source)) return paragraph;
    return this.#text.includes(word) ? this.#parts.byText.get(paragraph.text) : undefined;
  }

  /** The earlier form, in this page, of a paragraph of the `newer` page. It must hold `word` and pass `mentions`. */
  earlierForm(paragraph: Paragraph, newer: Paragraphs, word: string, mentions: (text: string) => boolean) {
    const same = this.same(paragraph, word);
    if (same || !this.#text.includes(word)) return same;
    // One that stands unchanged in the newer page is another paragraph on the same subject.
    const edited = this.#parts.paragraphs.filter((old) => mentions(old.text) && !newer.#parts.byText.has(old.text));
    if (edited.length <= 1) return edited[0];
    const words = wordsOf(paragraph);
    const scored = edited.map((old) => ({ old, score: similarity(words, wordsOf(old)) }));
    return scored.reduce((best, other) => (other.score > best.score ? other : best)).old;
  }

  #hasLines(source: string): boolean {
    const text = this.#text;
    for (let at = text.indexOf(source); at >= 0; at = text.indexOf(source, at + 1)) {
      if ((text[at - 1] ?? "\n") === "\n" && (text[at + source.length] ?? "\n") === "\n") return true;
    }
    return false;
  }

  get #parts() {
    if (this.#split) return this.#split;
    const paragraphs = splitPage(this.#text);
    this.#split = { paragraphs, byText: new Map(paragraphs.map((paragraph) => [paragraph.text, paragraph])) };
    return this.#split;
  }
}

/** A rough split is enough here, and far cheaper than parsing every version. */
function splitPage(page: string): Placed[] {
  const paragraphs: Placed[] = [];
  let open: Placed | undefined;
  let number = 0;
  for (const source of page.split("\n")) {
    number++;
    const line = source.replace(/^[\s>]+/, "").trimEnd();
    if (open && line && !BEGINS_PARAGRAPH.test(line)) {
      open.text += ` ${line}`;
      open.source += `\n${source}`;
    } else {
      open = line ? { text: line, source, line: number } : undefined;
      if (open) paragraphs.push(open);
    }
    if (STANDS_ALONE.test(line)) open = undefined;
  }
  return paragraphs.flatMap((paragraph) =>
    paragraph.text.length > LONGEST_PARAGRAPH ? linesOf(paragraph) : paragraph,
  );
}

function linesOf({ source, line }: Placed): Placed[] {
  return source.split("\n").map((one, index) => ({ text: one.trim(), source: one, line: line + index }));
}

function wordsOf({ text }: Paragraph): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}
