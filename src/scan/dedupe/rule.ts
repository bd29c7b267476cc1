import { overlap } from "../../text/names.ts";

/* The regression procedure's duplicate rule: the same paths, the same type and nearly the same words. */

const OPENING_LENGTH = 200;

const STOP_WORDS = new Set(
  `a an and are as at be been but by can could did do does for from had has have if in into is it its may of on or so
   than that the their then there these they this to was were when where which while will with would`.split(/\s+/),
);

export interface RuleFinding {
  paths: string[];
  type: string;
  claim: string;
}

export interface RuleIssue {
  title: string;
  body: string;
  labels: string[];
}

export function isDuplicateByRule(finding: RuleFinding, issue: RuleIssue, threshold: number): boolean {
  const opening = bodyOpening(issue.body);
  const text = `${issue.title}\n${opening}`;
  const tokens = new Set(pathTokens(text));
  const needed = finding.paths.flatMap(pathTokens);
  if (needed.length === 0 || !needed.every((token) => tokens.has(token))) return false;
  if (!hasType(finding.type, issue.labels, opening)) return false;
  const likeness = overlap(wordsOf(firstSentence(finding.claim)), wordsOf(text));
  // Texts with nothing in common never match, whatever the threshold.
  return likeness > 0 && likeness >= threshold;
}

/** The start of a body, after its leading blank lines and headings. */
export function bodyOpening(body: string): string {
  return body.replace(/^\s*(?:#{1,6}(?:[ \t][^\n]*)?(?:\r?\n\s*|$))*/, "").slice(0, OPENING_LENGTH);
}

/** A full stop inside a name such as `cart.js`, or after "e.g", ends nothing. */
export function firstSentence(text: string): string {
  return text.trim().split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s/, 1)[0] ?? "";
}

export function wordsOf(text: string): Set<string> {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return new Set(plain.match(/[\p{L}\p{N}]+/gu)?.filter((word) => !STOP_WORDS.has(word)));
}

/** The punctuation of a sentence around a token is no part of it. */
function pathTokens(text: string): string[] {
  return text
    .split(/[/:\s"'`‘’“”]+/)
    .map((token) => token.replace(/^[([]{1,3}|[)\],;.!?]{1,3}$/g, ""))
    .filter(Boolean);
}

function hasType(type: string, labels: string[], opening: string): boolean {
  const isLabel = labels.some((label) => label.toLowerCase().replace(/^type:\s*/, "") === type);
  return (
    isLabel ||
    (opening
      .toLowerCase()
      .match(/[\p{L}\p{N}_-]+/gu)
      ?.includes(type) ??
      false)
  );
}
