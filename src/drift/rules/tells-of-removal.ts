import { hasWord } from "../../text/names.ts";
import type { Rule } from "./rule.ts";

const GONE = "removed|deleted|dropped|renamed|replaced|retired|deprecated|superseded|moved|merged|folded|archived";
const DESCRIBES_REMOVAL = new RegExp(
  [
    String.raw`\b(?:was|were|been|got|now|since|we|i) (?:\w+ly |later |also )?(?:${GONE})\b`,
    String.raw`\b(?:${GONE}) (?:in|since|as of) (?:v?\d|#|PR\b|version|release|favou?r)`,
    String.raw`(?:^|[(|—:*-]\s*)(?:removed|deleted|dropped|retired|renamed)\b`,
    String.raw`\b(?:no longer|formerly|previously|renamed (?:from|to)|(?:superseded|replaced) by|the (?:retired|removed)|is gone|are gone|old name)\b`,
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

/** Wording counts only in a sentence that was written or edited with the loss known: an older one cannot be about it. */
export const tellsOfRemoval: Rule = {
  name: "tells-of-removal",
  outcome: "suppressed",
  why({ claim, drift, contents, timing }) {
    // A link is there to be followed, whatever its sentence says.
    if (timing === "before" || claim.reference.kind === "link") return null;
    const { before, after } = contents.sentenceAround(claim);
    const successor = drift.successor?.text ?? drift.value;
    const showsBoth = successor !== undefined && hasWord(`${before} ${after}`, drift.newName ?? successor);
    const tells = showsBoth || /~~[`*]*$/.test(before) || PAST_LABEL.test(before) || describesRemoval(before, after);
    return tells ? "its sentence tells of the change" : null;
  },
};

function describesRemoval(before: string, after: string): boolean {
  if (RELEASE_REMOVES.test(before) || IS_REMOVED.test(after)) return true;
  if (!DESCRIBES_REMOVAL.test(`${before}_${after}`)) return false;
  return DESCRIBES_REMOVAL.test([before, after].map((part) => part.replace(ABOUT_SOMETHING_ELSE, "")).join("_"));
}
