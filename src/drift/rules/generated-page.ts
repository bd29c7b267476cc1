import type { Rule } from "./rule.ts";

const SAYS_IT_IS_GENERATED =
  /\b(?:do not|don't) (?:\w+ )?(?:edit|modify)\b[^\n]{0,120}generated|generated\b[^\n]{0,120}\b(?:do not|don't) (?:\w+ )?(?:edit|modify)|\bthis (?:file|page|document) (?:is|was|has been) (?:\w+[ -]?)?generated\b/i;

/** What is wrong on such a page is mended in its source, or by running its generator, and an edit would be lost. */
export const generatedPage: Rule = {
  name: "generated-page",
  outcome: "possible",
  why: ({ contents, claim }) =>
    claim.page.unnamedPath && SAYS_IT_IS_GENERATED.test(contents.text.slice(0, 500))
      ? "a program writes this page, so mend its source or generate it again"
      : null,
};
