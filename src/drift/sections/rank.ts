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
  readonly #holders = new Map<string, Section[]>();
  readonly #total: number;
  readonly #usualSize: number;

  constructor(sections: Section[]) {
    for (const section of sections) {
      for (const term of section.terms.keys()) remember(this.#holders, term, () => []).push(section);
    }
    // In a few sections no term looks rare, so they are taken for a part of a manual of common size.
    this.#total = sections.length + 20;
    this.#usualSize = sections.reduce((sum, { terms }) => sum + terms.size, 0) / sections.length;
  }

  /** The sections that share a term with the change, the closest first. */
  tiesOf(change: CodeChange): [Section, Tie][] {
    const shared = new Map<Section, Tie["shared"]>();
    for (const [term, weight] of change.terms) {
      for (const section of this.#holders.get(term) ?? []) {
        remember(shared, section, () => new Map()).set(term, weight * this.#worth(section, term));
      }
    }
    return [...shared]
      .map(([section, terms]): [Section, Tie] => [section, { change, score: sumOf(terms), shared: terms }])
      .sort(([, a], [, b]) => b.score - a.score);
  }

  tie(section: Section, change: CodeChange): Tie {
    const own = change.terms.filter(([term]) => section.terms.has(term));
    const shared = new Map(own.map(([term, weight]) => [term, weight * this.#worth(section, term)]));
    return { change, score: sumOf(shared), shared };
  }

  /** At most 1, for a term that no other section has and this one is about. */
  #worth({ terms }: Section, term: string): number {
    const mentions = terms.get(term) ?? 0;
    const rarity = Math.log(this.#total / (this.#holders.get(term)?.length ?? 1)) / Math.log(this.#total);
    return (rarity * mentions) / (mentions + 0.7 + (0.3 * terms.size) / this.#usualSize);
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
