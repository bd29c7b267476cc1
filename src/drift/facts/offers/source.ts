import { type Definition, findDefinitions, type Span } from "../../../syntax/definitions.ts";
import type { Language } from "../../../syntax/languages.ts";
import { type Brackets, Lexed } from "../../../syntax/lexed.ts";
import { findOutline, OUTLINED } from "../../../syntax/outline.ts";
import { withSyntaxTree } from "../../../syntax/parser.ts";
import { wordOutline } from "../../../syntax/words.ts";
import { blank, partitionPoint } from "../../../text/lines.ts";
import { standsAt } from "../../../text/names.ts";
import { extensionOf } from "../../../text/paths.ts";
import type { Offer } from "../offer.ts";

/** An offer as a reader finds it: at an offset, and with `undefined` for what it lacks. */
export type Declared = Pick<Offer, "name" | "kind"> & {
  [Key in Exclude<keyof Offer, "name" | "kind" | "line">]?: Offer[Key] | undefined;
} & {
  at: number;
  /** The call or table that describes it, where a notice of deprecation would stand. */
  about?: Span | undefined;
};

export type Reader = (source: Source) => Declared[] | Promise<Declared[]>;

export interface Placed extends Definition {
  /** Where its name stands. */
  at: number;
  holder: Placed | undefined;
}

/** `name: value` in a table, or a named argument. A name that stands alone has no value. */
export interface Entry extends Span {
  name: string;
  value: Span | undefined;
}

const ENTRY = /(?:readonly )?(?::?([\w$]+)|["']([\w$@./:-]+)["'])\??\s*(?:(=>|:(?!:)|=(?!=))\s*|(?=[,)}]))/y;
const COMPONENT = /^(?:vue|svelte)$/;
const OUTSIDE_SCRIPTS = /(?:^|<\/script>)[\s\S]*?(?:<script\b(?:"[^"]*"|[^>"])*>|$)/g;
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{[\s\S]*?^\}/gm;
const LONGEST_VALUE = 200;

/** One file, as every reader sees it. */
export class Source extends Lexed {
  readonly path: string;
  readonly text: string;
  readonly language: Language;
  /** The grammar or, where there is none, the extension. */
  readonly dialect: string;
  /** In source order. */
  readonly definitions: Placed[] = [];

  static async read(path: string, text: string, language: Language): Promise<Source> {
    if (COMPONENT.test(extensionOf(path)) && !language.grammar) {
      return Source.read(path, text.replace(OUTSIDE_SCRIPTS, blank), { ...language, grammar: "typescript" });
    }
    const { grammar, isCode } = language;
    const source = new Source(path, grammar === "rust" ? text.replace(RUST_TEST_MODULE, blank) : text, language);
    if (grammar) source.#place(await withSyntaxTree(grammar, source.text, (root) => findDefinitions(grammar, root)));
    else if (OUTLINED.has(source.dialect)) source.#place(findOutline(source));
    else if (isCode) source.#place(wordOutline(source.code));
    return source;
  }

  private constructor(path: string, text: string, language: Language) {
    super(text, language.comments);
    this.path = path;
    this.text = text;
    this.language = language;
    this.dialect = language.grammar?.replace(/^(?:typescript|tsx)$/, "javascript") ?? extensionOf(path);
  }

  /** The innermost definition that holds an offset. */
  definitionAt(offset: number): Placed | undefined {
    let found = this.definitions[partitionPoint(this.definitions, ({ start }) => start <= offset) - 1];
    while (found && found.end <= offset) found = found.holder;
    return found;
  }

  /** A definition's attributes, decorators and modifiers. */
  headOf({ start, at }: Placed): string {
    return this.code.slice(start, at);
  }

  /** The comments that end directly above an offset, with no empty line or code among them. */
  commentAbove(offset: number): string {
    const { comments, text } = this;
    let start = offset - this.leadOf({ start: offset, end: offset }).replace(/^\s+/, "").length;
    const end = start;
    for (let index = partitionPoint(comments, (comment) => comment.end <= end) - 1; index >= 0; index--) {
      const comment = comments[index] as Span;
      if (!/^[ \t]*\n?[ \t]*$/.test(text.slice(comment.end, start)) || /\S/.test(this.leadOf(comment))) break;
      start = comment.start;
    }
    return text.slice(start, end);
  }

  /** The brackets that a global pattern leads up to: its last character is the opening one. */
  opened(pattern: RegExp): Brackets[] {
    return [...this.code.matchAll(pattern)].flatMap(
      ({ 0: lead, index }) => this.bracketsFrom(index + lead.length - 1) ?? [],
    );
  }

  /** The brackets that open exactly at an offset. */
  bracketsFrom(offset: number | undefined): Brackets | undefined {
    const pair = offset === undefined ? undefined : this.bracketsAt(offset);
    return pair?.start === offset ? pair : undefined;
  }

  /** The code that leads up to a span on its line. */
  leadOf({ start }: Span): string {
    const before = this.code.slice(Math.max(0, start - 100), start);
    return before.slice(before.lastIndexOf("\n") + 1);
  }

  entriesOf(pair: Span | undefined): Entry[] {
    return (pair ? this.itemsOf(pair) : []).flatMap(({ start, end }) => {
      ENTRY.lastIndex = start;
      const [whole = "", word, quoted, sign] = ENTRY.exec(this.code) ?? [];
      const name = sign ? (word ?? quoted) : word;
      return name ? { name, start, end, value: sign ? { start: start + whole.length, end } : undefined } : [];
    });
  }

  /** The value of the entry whose name matches. */
  entryOf(pair: Span | undefined, name: RegExp): Span | undefined {
    return this.entriesOf(pair).find((entry) => name.test(entry.name))?.value;
  }

  /** The string that a span is, with nothing added to it. */
  stringOf(span: Span | undefined): string | undefined {
    const literal = span && this.literalAt(span.start);
    return literal && literal.end === span.end ? literal.content : undefined;
  }

  /** The code of a span, when it is short enough to be a value. */
  shortCode(span: Span | undefined): string | undefined {
    return span && span.end - span.start <= LONGEST_VALUE ? this.code.slice(span.start, span.end).trim() : undefined;
  }

  #place(definitions: Definition[]): void {
    for (const definition of definitions.toSorted((a, b) => a.start - b.start)) {
      let holder = this.definitions.at(-1);
      while (holder && (holder.end < definition.end || holder.start === definition.start)) holder = holder.holder;
      this.definitions.push({ ...definition, at: this.#nameOffset(definition), holder });
    }
  }

  /** Passes over decorators, attributes and Go's receiver, which may spell the name too. */
  #nameOffset({ name, start, end }: Definition): number {
    const head = this.code.slice(start, end);
    let first: number | undefined;
    for (let index = head.indexOf(name); index >= 0; index = head.indexOf(name, index + 1)) {
      if (!standsAt(head, name, index)) continue;
      first ??= index;
      if (head[index - 1] !== "@" && (this.bracketsAt(start + index)?.start ?? -1) < start) return start + index;
    }
    return start + (first ?? 0);
  }
}
