import { isRegular } from "../git/tree.ts";
import { roleOf } from "../project/file-roles.ts";
import { unique } from "../system/collections.ts";
import { escapeRegExp } from "../text/names.ts";
import type { Context } from "./context.ts";
import type { Version } from "./facts/facts.ts";
import type { Offer, Offers } from "./facts/offer.ts";
import { OFFERS } from "./facts/parsed.ts";
import { GENERATED, USE, USES, usesIn } from "./facts/uses.ts";
import { forEachWord, indexedPart } from "./facts/words.ts";
import { Losses } from "./history/losses.ts";
import type { Edit, Timeline } from "./history/timeline.ts";
import { isLocalInPython, mayOffer } from "./may-define.ts";
import type { Product } from "./product.ts";

const MOST_EDITS_READ = 30;
/** Parsing is the dear part, and a name that was only ever used leaves many files without being offered by any. */
const MOST_VERSIONS_PARSED = 5;

/** A file that has a word in its code now. */
export interface User extends Version {
  /** A sum of `USE`. */
  use: number;
  isGenerated: boolean;
}

/** An edit after which a file no longer offered something. */
export interface Loss {
  edit: Edit;
  offer: Offer;
  /** All that the file offered before. */
  before: Offers;
  /** The code only had the name as a string, which may as well be another's name for something. */
  isGuess?: boolean;
}

type OnRead = (done: number, total: number) => void;

/** What the product's code and config spell and offer: now, and before each edit of the timeline. */
export class Names {
  readonly #context: Context;
  readonly #timeline: Timeline;
  readonly #product: Product;
  readonly #onRead: OnRead | undefined;
  readonly #uses = new WeakMap<Version, Promise<Uint32Array>>();
  #losses: Promise<Losses> | undefined;

  constructor(context: Context, timeline: Timeline, product: Product, onRead?: OnRead) {
    this.#context = context;
    this.#timeline = timeline;
    this.#product = product;
    this.#onRead = onRead;
  }

  isProduct(path: string): boolean {
    return this.#product.has(path);
  }

  /** The product's files that spell a name now, in comments too. */
  holders(name: string): Promise<Version[]> {
    return this.#product.holders(name);
  }

  /** The files that have a name in their code now, one by one, so that a caller can stop at the first that will do. */
  async *users(name: string): AsyncGenerator<User> {
    const word = usedAs(name);
    for (const file of await this.holders(name)) {
      const uses = await this.#usesOf(file);
      const use = usesIn(uses, word);
      if (use) yield { path: file.path, id: file.id, use, isGenerated: usesIn(uses, GENERATED) > 0 };
    }
  }

  async isInCode(name: string): Promise<boolean> {
    return !(await this.users(name).next()).done;
  }

  /** A sum of `USE`, or 0 when the file's code does not have the name. */
  async useIn(file: Version, name: string): Promise<number> {
    return usesIn(await this.#usesOf(file), usedAs(name));
  }

  /** The files of now are asked about for thousands of names, and are always the same objects. */
  #usesOf(file: Version): Promise<Uint32Array> {
    const uses = this.#uses.get(file) ?? this.#context.facts.of(USES, file);
    this.#uses.set(file, uses);
    return uses;
  }

  offersOf(file: Version): Promise<Offers> {
    return this.#context.facts.of(OFFERS, file);
  }

  /** The same, or nothing where it is plain with no parsing that none of the words makes an offer. */
  async offersSpelling(file: Version, words: string[]): Promise<Offers> {
    const { facts, sources } = this.#context;
    const areLocal = async () => {
      const code = await sources.code(file);
      return words.every((word) => isLocalInPython(code, word));
    };
    const isPlain =
      file.path.endsWith(".py") && (await facts.keep({ name: "are-local" }, [file.id, ...words].join(), areLocal));
    return isPlain ? { offers: [], imports: [], isGenerated: false } : this.offersOf(file);
  }

  /** What the first `most` files that may offer a word do offer now. */
  async offersAround(word: string, most: number): Promise<{ file: User; offers: Offer[] }[]> {
    const found = [];
    for await (const file of this.users(word)) {
      if (file.use & USE.unqualified) found.push({ file, offers: (await this.offersOf(file)).offers });
      if (found.length === most) break;
    }
    return found;
  }

  losses(): Promise<Losses> {
    const { history, facts } = this.#context;
    const reading = { objects: history.objects, cache: facts.cache, product: this.#product, onRead: this.#onRead };
    this.#losses ??= Losses.read(this.#timeline, reading);
    return this.#losses;
  }

  /**
   * The edits that ended an offer, newest first. `words` are its name and the other ways in which code may have spelled it, and
   * `mayHold` spares the parsing of a version that plainly did not.
   */
  async endingsOf(
    words: string[],
    isWanted: (offer: Offer) => boolean,
    mayHold?: (before: Version) => Promise<boolean>,
  ): Promise<Loss[]> {
    const losses = await this.losses();
    // Of the many files that stop using a name in one commit, the one that goes is likeliest to have defined it.
    const rank = ({ path, after }: Edit) => (path.includes(`/${words[0]}.`) ? 0 : after ? 2 : 1);
    const edits = unique(words.flatMap((word) => losses.of(indexedPart(word))))
      .sort((a, b) => a.age - b.age || rank(a) - rank(b))
      .slice(0, MOST_EDITS_READ);
    const spells = async (file: Version) => {
      for (const word of words) if (await this.#mayOffer(file, words[0] ?? word, word)) return true;
      return false;
    };
    const found: Loss[] = [];
    let parsed = 0;
    for (const edit of edits) {
      const { old, now } = versionsOf(edit);
      if (!old || found.some((loss) => loss.edit.path === edit.path)) continue;
      if (!(await spells(old)) || (mayHold && !(await mayHold(old)))) continue;
      const before = await this.offersSpelling(old, words);
      const offer = before.offers.find(isWanted);
      const stays =
        offer && now && (await spells(now)) && (await this.offersSpelling(now, words)).offers.some(isWanted);
      if (offer && !stays) found.push({ edit, offer, before });
      const isClear =
        offer && !stays && !offer.visibility && offer.kind !== "parameter" && !/\.d\.ts$|\.pyi$/.test(edit.path);
      if (isClear || ++parsed === MOST_VERSIONS_PARSED) break;
    }
    return found;
  }

  /** For a name that no reader of offers knows: the last edit that took it away as a whole string. */
  async lastQuoted(name: string): Promise<Loss | undefined> {
    const { facts, sources } = this.#context;
    // A word before the quotation mark shows a message that only mentions the name.
    const quoted = new RegExp(
      String.raw`(?<!\w(?<!\b(?:case|return|in|when|or|and|is)) )(["'\x60])${escapeRegExp(name)}\1`,
    );
    for (const edit of (await this.losses()).of(indexedPart(name)).slice(0, MOST_VERSIONS_PARSED)) {
      const { old, now } = versionsOf(edit);
      if (!old || roleOf(edit.path) !== "source" || !((await this.useIn(old, name)) & USE.firm)) continue;
      if (now && (await this.useIn(now, name))) continue;
      const isQuoted = await facts.keep({ name: "quoted" }, [old.id, name].join(), async () =>
        quoted.test(await sources.code(old)),
      );
      if (!isQuoted) continue;
      const offer: Offer = { name, kind: "registered", line: 1 };
      const before = await this.offersOf(old);
      return { edit, offer, before: { ...before, offers: [...before.offers, offer] }, isGuess: true };
    }
    return undefined;
  }

  /** The words that a file's code has fewer of after an edit. */
  async wordsLostIn(edit: Edit): Promise<string[]> {
    const losses = await this.losses();
    const { old } = versionsOf(edit);
    const lost = losses.in(edit);
    const text = old && lost.size > 0 ? await this.#context.facts.text(old.id) : "";
    const words = new Set<string>();
    forEachWord(text, (hash, start, end) => {
      if (start < end && lost.has(hash >>> 0)) words.add(text.slice(start, end));
    });
    return [...words];
  }

  /** Whether a commit offered something that has been lost since, as `known` was. */
  async wasOffered(
    commit: string,
    words: string[],
    isWanted: (offer: Offer) => boolean,
    known: Loss,
  ): Promise<boolean> {
    const losses = await this.losses();
    const edits = words.flatMap((word) => losses.of(indexedPart(word))).sort((a, b) => b.age - a.age);
    const later = edits.filter((edit) => !this.#timeline.follows(commit, edit.commit));
    for (const path of unique(later.map((edit) => edit.path)).slice(0, 2 * MOST_VERSIONS_PARSED)) {
      const id = await this.#context.facts.idAt(commit, path);
      if (!id) continue;
      const uses = await Promise.all(words.map((word) => this.useIn({ path, id }, word)));
      if (!uses.some((use) => use & USE.unqualified)) continue;
      if (isWanted(known.offer) && (await this.#hasLinesOf(known, { path, id }))) return true;
      if ((await this.offersOf({ path, id })).offers.some(isWanted)) return true;
    }
    return false;
  }

  /**
   * Whether another version of the file has the very lines that made an offer and its owner. A sweep asks about a
   * version for each issue, and this spares parsing them.
   */
  async #hasLinesOf({ edit, offer, before, isGuess }: Loss, file: Version): Promise<boolean> {
    const { facts, sources } = this.#context;
    const { old } = versionsOf(edit);
    const owner = offer.owner === undefined ? offer : before.offers.find(({ name }) => name === offer.owner);
    if (!old || !owner || isGuess || file.path !== old.path) return false;
    return facts.keep(
      { name: "has-lines" },
      [old.id, file.id, file.path, offer.line, owner.line, offer.name].join(),
      async () => {
        const [lines, code] = [(await sources.code(old)).split("\n"), `\n${await sources.code(file)}\n`];
        return [offer, owner].every(({ name, line }) => {
          const own = lines[line - 1] ?? "";
          return own.includes(name) && code.includes(`\n${own}\n`);
        });
      },
    );
  }

  async #mayOffer(file: Version, name: string, word: string): Promise<boolean> {
    if (!((await this.useIn(file, word)) & USE.unqualified)) return false;
    const { facts, sources } = this.#context;
    const key = [file.id, file.path, name, word].join();
    return facts.keep({ name: "may-offer" }, key, async () =>
      mayOffer(file.path, await sources.code(file), name, word),
    );
  }
}

const usedAs = (name: string) => (/[ <]/.test(name) ? name : indexedPart(name));

/** The file before and after an edit, where it was a regular one. */
export function versionsOf({ path, before, after }: Edit): { old: Version | undefined; now: Version | undefined } {
  return {
    old: isRegular(before) ? { path, id: before.id } : undefined,
    now: isRegular(after) ? { path, id: after.id } : undefined,
  };
}
