import { indexedPart } from "../facts/words.ts";
import { stoodAt } from "../history/dating.ts";
import type { Rule } from "./rule.ts";

/** A text cannot have meant code that came after it. The name was a placeholder then, or another project's. */
export const olderThanCode: Rule = {
  name: "older-than-code",
  outcome: "possible",
  async why({ codebase, claim, drift: { lost, kind } }) {
    if (!lost || kind === "deprecated") return null;
    const { timeline, names, renames } = codebase;
    const { path } = lost.edit;
    const birth = timeline.editsTo(path).findLast(({ before }) => !before);
    if (!birth?.parent) return null;
    // The file may have taken the name over from an older one.
    const spelling = indexedPart(lost.offer.from ?? lost.offer.name);
    const hasLeftAnother = (await names.losses()).of(spelling).some((edit) => edit.path !== path);
    if (hasLeftAnother || (await renames.in(birth.commit)).some(({ to }) => to === path)) return null;
    return (await stoodAt(codebase, claim, birth.parent)) ? `the text is older than ${path}` : null;
  },
};
