import { remember } from "../../system/collections.ts";
import { partitionPoint } from "../../text/lines.ts";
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

/** The sections that have a term, by their places in order, and its weight in each. */
interface Holders {
  places: number[];
  mentions: number[];
  rarity?: number;
}

/** Weighs the terms that sections share with changes, as a search engine does (BM25): a rare term tells more. */
export class Ranker {
  readonly #sections: Section[];
  readonly #holders = new Map<string, Holders>();
  readonly #total: number;
  readonly #usualSize: number;

  /** Given the changes that it will be asked about, it passes over all other terms. */
  constructor(sections: Section[], changes?: CodeChange[]) {
    this.#sections = sections;
    const none = (): Holders => ({ places: [], mentions: [] });
    for (const { terms } of changes ?? []) for (const [term] of terms) remember(this.#holders, term, none);
    for (const [place, { terms, weights }] of sections.entries()) {
      const own = terms.split("\n");
      for (let index = 0; index < weights.length; index++) {
        const term = own[index] as string;
        const holders = changes ? this.#holders.get(term) : remember(this.#holders, term, none);
        holders?.places.push(place);
        holders?.mentions.push(weights[index] as number);
      }
    }
    // In a few sections no term looks rare, so they are taken for a part of a manual of common size.
    this.#total = sections.length + 20;
    this.#usualSize = sections.reduce((sum, { weights }) => sum + weights.length, 0) / sections.length;
  }

  /** The `most` sections that are closest to the change, the closest first. None is below `least`. */
  tiesOf(change: CodeChange, most: number, least: number): [Section, Tie][] {
    // No score is above the plain sum of its terms, which rules most sections out.
    const sums = new Float64Array(this.#sections.length);
    const met: number[] = [];
    for (const [term, weight] of change.terms) {
      const holders = this.#holders.get(term);
      for (let index = 0; holders && index < holders.places.length; index++) {
        const place = holders.places[index] as number;
        if (sums[place] === 0) met.push(place);
        (sums[place] as number) += weight * this.#worth(holders, index);
      }
    }
    let closest: [Section, Tie][] = [];
    for (const place of met) {
      const bar = closest[most - 1]?.[1].score ?? least;
      const tie = (sums[place] as number) >= bar && this.#tieAt(place, change);
      if (!tie || tie.score < bar) continue;
      closest.push([this.#sections[place] as Section, tie]);
      closest = closest.sort(([, a], [, b]) => b.score - a.score).slice(0, most);
    }
    return closest;
  }

  tie(section: Section, change: CodeChange): Tie {
    return this.#tieAt(this.#sections.indexOf(section), change);
  }

  #tieAt(place: number, change: CodeChange): Tie {
    const shared: Tie["shared"] = new Map();
    for (const [term, weight] of change.terms) {
      const holders = this.#holders.get(term);
      const index = partitionPoint(holders?.places ?? [], (other) => other < place);
      if (holders?.places[index] === place) shared.set(term, weight * this.#worth(holders, index));
    }
    return { change, score: sumOf(shared), shared };
  }

  /** At most 1, for a term that no other section has and this one is about. */
  #worth(holders: Holders, index: number): number {
    holders.rarity ??= Math.log(this.#total / holders.places.length) / Math.log(this.#total);
    const mentions = holders.mentions[index] as number;
    const { weights } = this.#sections[holders.places[index] as number] as Section;
    return (holders.rarity * mentions) / (mentions + 0.7 + (0.3 * weights.length) / this.#usualSize);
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
