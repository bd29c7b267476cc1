import { remember } from "../../system/collections.ts";
import type { CodeChange } from "./changes.ts";
import type { Section } from "./section.ts";
import { stemsOf, topicOf } from "./terms.ts";

/** Each further term that a section shares with a change counts this much of the one before. */
const DECAY = 0.8;
/** For a page that is called after the changed file or its folder. */
const NAMESAKE = 1.3;
/** The kinds of statement that a change of behaviour makes false: defaults, limits, counts and closed lists. */
const COMMITS_ITSELF =
  /\b(?:defaults?|only|not|never|always|cannot|must|currently|unsupported|requires?|following|one of|two|three|four|five)\b/i;

/** How closely a section and a change are tied. */
export interface Tie {
  change: CodeChange;
  score: number;
  /** What each shared term adds. */
  shared: Map<string, number>;
}

/** Weighs the terms that sections share with changes, as a search engine does (BM25): a rare term tells more. */
export class Ranker {
  /** For each term, the sections that have it, with its weight there. */
  readonly #holders = new Map<string, Map<Section, number>>();
  readonly #total: number;
  readonly #usualSize: number;

  /** Given the changes that it will be asked about, it passes over all other terms. */
  constructor(sections: Section[], changes?: CodeChange[]) {
    for (const { terms } of changes ?? []) for (const [term] of terms) this.#holders.set(term, new Map());
    for (const section of sections) {
      const terms = section.terms.split("\n");
      for (let place = 0; place < section.weights.length; place++) {
        const term = terms[place] as string;
        const holders = changes ? this.#holders.get(term) : remember(this.#holders, term, () => new Map());
        holders?.set(section, section.weights[place] as number);
      }
    }
    // In a few sections no term looks rare, so they are taken for a part of a manual of common size.
    this.#total = sections.length + 20;
    this.#usualSize = sections.reduce((sum, { weights }) => sum + weights.length, 0) / sections.length;
  }

  /** The sections whose tie with the change is at least so strong, the closest first. */
  tiesOf(change: CodeChange, least: number): [Section, Tie][] {
    // No score is above the plain sum of its terms, which rules most sections out.
    const sums = new Map<Section, number>();
    for (const [term, weight] of change.terms) {
      const rarity = this.#rarity(term);
      this.#holders.get(term)?.forEach((mentions, section) => {
        sums.set(section, (sums.get(section) ?? 0) + weight * this.#worth(section, mentions, rarity));
      });
    }
    return [...sums.keys()]
      .filter((section) => (sums.get(section) as number) >= least)
      .map((section): [Section, Tie] => [section, this.tie(section, change)])
      .filter(([, { score }]) => score >= least)
      .sort(([, a], [, b]) => b.score - a.score);
  }

  tie(section: Section, change: CodeChange): Tie {
    const shared: Tie["shared"] = new Map();
    for (const [term, weight] of change.terms) {
      const mentions = this.#holders.get(term)?.get(section);
      if (mentions !== undefined) shared.set(term, weight * this.#worth(section, mentions, this.#rarity(term)));
    }
    return { change, score: sumOf(shared), shared };
  }

  #rarity(term: string): number {
    return Math.log(this.#total / (this.#holders.get(term)?.size || 1)) / Math.log(this.#total);
  }

  /** At most 1, for a term that no other section has and this one is about. */
  #worth({ weights }: Section, mentions: number, rarity: number): number {
    return (rarity * mentions) / (mentions + 0.7 + (0.3 * weights.length) / this.#usualSize);
  }
}

/** How likely a section is to be wrong, as a number that means something only beside another. */
export function scoreOf({ text, page }: Section, ties: Tie[]): number {
  const shared = new Map<string, number>();
  for (const tie of ties) {
    for (const [term, worth] of tie.shared) shared.set(term, Math.max(worth, shared.get(term) ?? 0));
  }
  const topic = stemsOf(topicOf(page.path));
  const isNamesake =
    topic.length > 0 && ties.some(({ change }) => topic.every((stem) => stemsOf(change.path).includes(stem)));
  return sumOf(shared) * (COMMITS_ITSELF.test(text) ? 1 : 0.8) * (isNamesake ? NAMESAKE : 1);
}

function sumOf(shared: Map<string, number>): number {
  return [...shared.values()].sort((a, b) => b - a).reduce((sum, worth, place) => sum + worth * DECAY ** place, 0);
}
