import { type Definition, findDefinitions, type Span } from "../../../syntax/definitions.ts";
import type { Language } from "../../../syntax/languages.ts";
import { type Brackets, Lexed } from "../../../syntax/lexed.ts";
import { withSyntaxTree } from "../../../syntax/parser.ts";
import { wordOutline } from "../../../syntax/words.ts";
import { blank, partitionPoint } from "../../../text/lines.ts";
import { standsAt } from "../../../text/names.ts";
import { extensionOf } from "../../../text/paths.ts";
import type { Offer } from "../offer.ts";

/** An offer as a reader finds it: at an offset, and with `undefined` for what it lacks. */
export type Declared = Pick<Offer, "name" | "kind"> & {
  [Key in Exclude<keyof Offer, "name" | "kind" | "line">]?: Offer[Key] | undefined;
} & { at: number };

export type Reader = (source: Source) => Declared[] | Promise<Declared[]>;

export interface Placed extends Definition {
  /** Where its name stands. */
  at: number;
  holder: Placed | undefined;
}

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

  static async read(path: string, whole: string, language: Language): Promise<Source> {
    const { grammar, isCode } = language;
    const source = new Source(path, grammar === "rust" ? whole.replace(RUST_TEST_MODULE, blank) : whole, language);
    if (grammar) source.#place(await withSyntaxTree(grammar, source.text, (root) => findDefinitions(grammar, root)));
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

  /** The first definition whose name stands at or after an offset: the one that an attribute there belongs to. */
  definitionAfter(offset: number): Placed | undefined {
    return this.definitions[partitionPoint(this.definitions, ({ at }) => at < offset)];
  }

  /** `app.Flags().String` for the parentheses in `app.Flags().String("x")`. Empty where they are not a call's. */
  calleeOf(pair: Brackets | undefined): string {
    if (pair?.sign !== "(") return "";
    const before = this.skeleton.slice(Math.max(0, pair.start - 80), pair.start).replace(/(?:::)?<[^()]*>$/, "");
    let start = before.length;
    while (start > 0 && /[\w$.:!?@()>-]/.test(before[start - 1] as string)) start--;
    return before.slice(start).replace(/^.*\((?!\))/, "");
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
