import { stripComments } from "../syntax/comments.ts";
import { type Definition, findDefinitions } from "../syntax/definitions.ts";
import { type Grammar, languageOf } from "../syntax/languages.ts";
import { withSyntaxTree } from "../syntax/parser.ts";
import { findTokens, type Token } from "../syntax/tokens.ts";
import { wordDefinitions, wordOutline, wordTokens } from "../syntax/words.ts";
import { remember } from "../system/collections.ts";
import { RecentCache } from "../system/recent-cache.ts";
import { hasWord } from "../text/names.ts";
import type { Facts, Version } from "./facts/facts.ts";
import { DEFINITIONS } from "./facts/parsed.ts";
import { productCode } from "./facts/uses.ts";
import { mayDefine } from "./may-define.ts";

export interface Located extends Definition {
  file: Version;
}

/** A file read for comparison. Offsets refer to `text`. */
export interface Parsed {
  text: string;
  tokens: Token[];
  definitions: Definition[];
  grammar: Grammar | null;
}

/** Reads and parses file versions, each at most once while it is in use. */
export class Sources {
  readonly #facts: Facts;
  readonly #code = new RecentCache<Promise<string>>(50);
  readonly #parsed = new RecentCache<Promise<Parsed>>(12);
  readonly #named = new Map<string, Promise<Located[]>>();

  constructor(facts: Facts) {
    this.#facts = facts;
  }

  /** Empty for a binary or oversized blob. */
  text(id: string): Promise<string> {
    return this.#facts.text(id);
  }

  code({ path, id }: Version): Promise<string> {
    return this.#code.get(id + path, async () => productCode(path, await this.text(id)));
  }

  /** The file's definitions of a name. Parses only when the name stands where a definition could. */
  definitionsOf(file: Version, name: string): Promise<Located[]> {
    return remember(this.#named, `${file.id}${file.path}\0${name}`, async () => {
      const text = await this.text(file.id);
      const language = languageOf(file.path, text);
      if (!language?.isCode || !hasWord(text, name)) return [];
      const code = await this.code(file);
      if (!mayDefine(code, name, language.grammar)) return [];
      const found = language.grammar ? await this.outline(file) : wordDefinitions(code, name);
      return found.filter((definition) => definition.name === name).map((definition) => ({ ...definition, file }));
    });
  }

  /** Every definition; none for a language with no grammar. */
  outline(file: Version): Promise<Definition[]> {
    return this.#facts.of(DEFINITIONS, file);
  }

  parse(file: Version): Promise<Parsed> {
    return this.#parsed.get(file.id + file.path, () => this.parsePart(file));
  }

  /** Has all the definitions, but need not have the tokens of those that are not wanted, which cost more than the parse. */
  async parsePart({ path, id }: Version, isWanted?: (definition: Definition) => boolean): Promise<Parsed> {
    const text = await this.text(id);
    const { grammar, comments = "none", isCode } = languageOf(path, text) ?? {};
    if (!grammar) {
      const code = stripComments(text, comments);
      return { text: code, tokens: wordTokens(code), definitions: isCode ? wordOutline(code) : [], grammar: null };
    }
    return withSyntaxTree(grammar, text, (root) => {
      const definitions = findDefinitions(grammar, root);
      const tokens = findTokens(grammar, root, text, isWanted && definitions.filter(isWanted));
      return { text, tokens, definitions, grammar };
    });
  }
}
