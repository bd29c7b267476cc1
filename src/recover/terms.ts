import { stemmer } from "stemmer";
import { unique } from "../system/collections.ts";

/** Words that any question or requirement may have, and that say nothing of its subject. */
const COMMON = new Set(
  `a about after all also an and any anywhere are as at be because been before both but by can cannot could did do does don
  each exact exactly expect find for found from get give had has have here how i if implement in information into is it its know
  like may me might missing more must my need no not of on one only or other our out please project provide right say see shall
  should so some such supposed sure task tell than that the their them then there these they this those to try up us use want was
  we were what when where whether which while who why will with without would you your`
    .split(/\s+/)
    .map((word) => stemmer(word)),
);

/** The distinct stems of the words that carry a text's subject. `errorShape` counts as "error shape". */
export function termsOf(text: string): string[] {
  const words =
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
      .toLowerCase()
      .match(/\p{L}[\p{L}\d]+/gu) ?? [];
  return unique(unique(words).map((word) => stemmer(word))).filter((term) => !COMMON.has(term));
}

export function sharedTerms(a: string, b: string): number {
  const other = new Set(termsOf(b));
  return termsOf(a).filter((term) => other.has(term)).length;
}

/** The share of the shorter text's terms that the longer one has, from 0 to 1. */
export function likeness(a: string, b: string): number {
  return sharedTerms(a, b) / Math.max(1, Math.min(termsOf(a).length, termsOf(b).length));
}

/** The sentences and list items of a text, less its code blocks. */
export function sentencesOf(text: string): string[] {
  return text
    .replace(/```[\s\S]*?```/g, "\n\n")
    .split(/(?<=[.!?])\s+|\n\s*(?:[-*]|\d+\.)\s+|\n\s*\n/)
    .map((sentence) =>
      sentence
        .replace(/^\s*[-*]\s+|\*\*/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    )
    .filter(Boolean);
}

/** The item with the highest score, if that reaches `least`. The first wins a tie. */
export function bestOf<T>(items: readonly T[], score: (item: T) => number, least: number): T | undefined {
  const scores = items.map(score);
  const highest = scores.reduce((a, b) => Math.max(a, b), least);
  return items[scores.indexOf(highest)];
}

/** A few of the text's own words that name its subject, in an order that does not depend on the sentence. */
export function keywordsOf(text: string): string {
  const words = unique(text.toLowerCase().match(/(?<![\w=/.-])\p{L}{3,16}(?![\w=/-])/gu) ?? []);
  return words
    .filter((word) => termsOf(word).length > 0)
    .slice(0, 4)
    .sort()
    .join(", ");
}
