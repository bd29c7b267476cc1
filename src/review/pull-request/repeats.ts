import { overlap } from "../../text/names.ts";
import type { Marked } from "./marker.ts";

const wordsOf = (claim: string) => new Set(claim.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu));

const soundAlike = (a: string, b: string) => overlap(wordsOf(a), wordsOf(b)) >= 1 / 3;

const sameCode = (a: Marked, b: Marked) =>
  !!a.fingerprint &&
  a.fingerprint.code === b.fingerprint?.code &&
  a.fingerprint.definition === b.fingerprint.definition;
const sameLine = (a: Marked, b: Marked) => a.commit === b.commit && a.line !== null && a.line === b.line;
const sameDefinition = (a: Marked, b: Marked) => a.fingerprint?.definition === b.fingerprint?.definition;

/** The surest first. A model rewords a claim in every run, and may file it under another direction. */
const LIKENESSES: ((a: Marked, b: Marked) => boolean)[] = [
  (a, b) => a.file === b.file && a.claim === b.claim && (sameCode(a, b) || a.line === b.line),
  (a, b) => sameCode(a, b) && soundAlike(a.claim, b.claim),
  (a, b) => a.file === b.file && sameDefinition(a, b) && soundAlike(a.claim, b.claim),
];

const samePlace = (a: Marked, b: Marked) => a.file === b.file && (sameCode(a, b) || sameLine(a, b));

/**
 * The findings that were posted before. An earlier comment answers for one only, so a second defect there is new. One
 * that was turned down answers for none by its place alone, since the round kept that finding as another defect.
 */
export function findRepeats(findings: Marked[], posted: Marked[], rejectedClaims: Set<string | null>): Set<Marked> {
  const repeats = new Set<Marked>();
  const unused = new Set(posted);
  const standsThere = (earlier: Marked, one: Marked) => samePlace(earlier, one) && !rejectedClaims.has(earlier.claim);
  for (const isLike of [...LIKENESSES, standsThere]) {
    for (const finding of findings.filter((one) => !repeats.has(one))) {
      const earlier = [...unused].find((one) => isLike(one, finding));
      if (earlier && unused.delete(earlier)) repeats.add(finding);
    }
  }
  return repeats;
}
