import type { Mention } from "./code.ts";

// A text can name something without claiming that it exists now.

const GONE = "removed|deleted|dropped|renamed|replaced|retired|deprecated|superseded|moved|merged|folded|archived";
const DESCRIBES_REMOVAL = new RegExp(
  [
    String.raw`\b(?:was|were|been|got|now|since|we|i) (?:\w+ly |later |also )?(?:${GONE})\b`,
    String.raw`\b(?:${GONE}) (?:in|since|as of) (?:v?\d|#|PR\b|version|release|favou?r)`,
    String.raw`(?:^|[(|—:*-]\s*)(?:removed|deleted|dropped|retired|renamed)\b`,
    String.raw`\b(?:no longer|formerly|previously|renamed (?:from|to)|(?:superseded|replaced) by|is gone|are gone|old name)\b`,
    String.raw`(?<!\b(?:is|are|be|was|being|been|and|also) )\b(?:it|this|we|which|that|they) used to\b|\bused to be\b`,
    String.raw`(?:\bnot?|n't) [^.;]{0,60}\bany ?more\b|\bwent away\b|\bis now (?:called|named)\b`,
    String.raw`\b(?:older|earlier|previous) (?:versions|releases)\b(?! of)|\b(?:before|until|prior to) (?:v|version )\d`,
  ].join("|"),
  "i",
);
/** "…if the user was deleted" and "…files that no longer exist" tell what a program does, not what became of a name. */
const ABOUT_SOMETHING_ELSE =
  /(?:\b(?:if|when(?:ever)?|unless|whether) (?!it\b|th(?:is|ey)\b|we\b|i\b)|(?<=[a-z]s )that (?=were|have|are|no longer))(?:[\w'-]+ ){0,6}(?:no longer|any ?more|removed|deleted|dropped|renamed|replaced|moved|merged|archived)\b|\b(?:an?|the|all|any) previously(?= \w+ed )/gi;
const PAST_LABEL = /\b(?:the old|former|removed|deleted|retired|replaces|supersedes|was|ex)[ :-]+[`*[]*$/i;
const RELEASE_REMOVES =
  /\b(?:dropped|(?:release|version|v?\d[\d.]*) (?:removes|drops)) (?:support for |the )?(?:`[^`]+`,? (?:or |and )?)*[`*[]*$/i;
const IS_REMOVED = /^[`*()]*(?: \w+)? (?:is|are) (?:\w+ and )?(?:removed|gone)\W*$/;
const TELLS_TO_CREATE =
  /\b(?:create|touch|generate|scaffold)s?\b(?: [\w,-]+){0,6}(?<! (?:with|using|via|running)):? [`*[]*$|\b(?:add|write|make)s? an? (?:[\w-]+ ){0,4}[`*[]*$|\b(?:saved?|written|writes?|outputs?) (?:[\w-]+ ){0,3}(?:as|to) [`*[]*$/i;
const WILL_BE_CREATED =
  /^[`*\]]*(?: \w+)? (?:\((?:new|create|generated)|(?:is|will be|gets) (?:created|generated|written))/i;

const READERS_OWN = /\byour (?:[\w-]+ ){0,2}(?:`[^`]+`,? (?:or |and )?)*[`*[]*$/i;
const GIVES_AN_EXAMPLE = /\b(?:e\.g\.|such as|for example|like),? (?:`[^`]+`,? (?:or |and )?)*`$/i;

export const PAST_HEADING =
  /^(?:change ?log|release notes|(?:version |revision )?history|what'?s new|breaking changes?|removed|deprecat\w+|migrat(?:ing|ion)(?: guide| notes| from.*| to.*)?|upgrad(?:ing|e)(?: guide| notes| from.*| to v?\d.*)|\[?v?\d+\.\d+\.\d+\b.*)$/i;

/** The sentence around an offset. A table row counts as one. */
function sentenceAround(text: string, start: number, end: number): { before: string; after: string } {
  const boundary = /[.!?][*_)]*\s+(?=[A-Z`*[])/;
  const squeeze = (part: string) => part.replace(/\s+/g, " ");
  const [before, after] = [text.slice(Math.max(0, start - 400), start), text.slice(end, end + 400)];
  if (text.trimStart().startsWith("|")) return { before: squeeze(before), after: squeeze(after) };
  return { before: squeeze(before.split(boundary).at(-1) ?? ""), after: squeeze(after.split(boundary)[0] ?? "") };
}

function describesRemoval(before: string, after: string): boolean {
  if (RELEASE_REMOVES.test(before) || IS_REMOVED.test(after)) return true;
  if (!DESCRIBES_REMOVAL.test(`${before}_${after}`)) return false;
  return DESCRIBES_REMOVAL.test([before, after].map((part) => part.replace(ABOUT_SOMETHING_ELSE, "")).join("_"));
}

/** False where the sentence tells of the thing's removal, or means a file of the reader's own. */
export function claimsToExist(text: string, { reference, offset }: Mention): boolean {
  const { before, after } = sentenceAround(text, offset, offset + reference.text.length);
  // A link is there to be followed, whatever its sentence says.
  if (reference.kind === "link") return true;
  if (/~~[`*]*$/.test(before) || PAST_LABEL.test(before) || describesRemoval(before, after)) return false;
  if (reference.kind !== "path") return true;
  if (TELLS_TO_CREATE.test(before) || WILL_BE_CREATED.test(after) || READERS_OWN.test(before)) return false;
  // "Use PascalCase, e.g. `Label.tsx`" shows a form of name. The full stop of "e.g." ends no sentence here.
  return reference.text.includes("/") || !GIVES_AN_EXAMPLE.test(text.slice(Math.max(0, offset - 200), offset));
}
