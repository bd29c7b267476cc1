import { partitionPoint } from "../../text/lines.ts";
import { similarity } from "../../text/names.ts";

/** A paragraph, list item or table row, on one line so that a reflow leaves it the same. */
export interface Paragraph {
  text: string;
  /** Counts from 1. */
  line: number;
}

const BEGINS_PARAGRAPH = /^(?:[-*+] |\d+[.)] |\||#|```|~~~)/;
const STANDS_ALONE = /^(?:\||#|```|~~~)/;

/** One version of a page. A rough split is enough here, and far cheaper than parsing every version. */
export class Page {
  readonly paragraphs: Paragraph[] = [];
  readonly #byText = new Map<string, Paragraph>();

  constructor(text: string) {
    let open: Paragraph | undefined;
    for (const [index, raw] of text.split("\n").entries()) {
      const line = raw.replace(/^[\s>]+/, "").trimEnd();
      if (open && line && !BEGINS_PARAGRAPH.test(line)) {
        open.text += ` ${line}`;
      } else {
        open = line ? { text: line, line: index + 1 } : undefined;
        if (open) this.paragraphs.push(open);
      }
      if (STANDS_ALONE.test(line)) open = undefined;
    }
    for (const paragraph of this.paragraphs) this.#byText.set(paragraph.text, paragraph);
  }

  at(line: number): Paragraph | undefined {
    return this.paragraphs[partitionPoint(this.paragraphs, (paragraph) => paragraph.line <= line) - 1];
  }

  same({ text }: Paragraph): Paragraph | undefined {
    return this.#byText.get(text);
  }

  /** The earlier form, in this page, of a paragraph of the `newer` page. It must pass `mentions`. */
  earlierForm(paragraph: Paragraph, newer: Page, mentions: (text: string) => boolean): Paragraph | undefined {
    const same = this.same(paragraph);
    if (same) return same;
    // One that stands unchanged in the newer page is another paragraph on the same subject.
    const edited = this.paragraphs.filter((old) => !newer.same(old) && mentions(old.text));
    if (edited.length <= 1) return edited[0];
    const words = wordsOf(paragraph);
    const scored = edited.map((old) => ({ old, score: similarity(words, wordsOf(old)) }));
    return scored.reduce((best, other) => (other.score > best.score ? other : best)).old;
  }
}

function wordsOf({ text }: Paragraph): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}
