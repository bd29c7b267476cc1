import type { Rule } from "./rule.ts";

const TELLS_TO_CREATE =
  /\b(?:create|touch|generate|scaffold)s?\b(?: [\w,-]+){0,6}(?<! (?:with|using|via|running)):? [`*[]*$|\b(?:add|write|make)s? an? (?:[\w-]+ ){0,4}[`*[]*$|\b(?:saved?|written|writes?|outputs?) (?:[\w-]+ ){0,3}(?:as|to) [`*[]*$/i;
const WILL_BE_CREATED =
  /^[`*\]]*(?: \w+)? (?:\((?:new|create|generated)|(?:is|will be|gets) (?:created|generated|written))/i;

const READERS_OWN = /\byour (?:[\w-]+ ){0,2}(?:`[^`]+`,? (?:or |and )?)*[`*[]*$/i;
const GIVES_AN_EXAMPLE = /\b(?:e\.g\.|such as|for example|like),? (?:`[^`]+`,? (?:or |and )?)*`$/i;

export const readersFile: Rule = {
  name: "readers-file",
  outcome: "suppressed",
  why({ claim, contents }) {
    if (claim.reference.kind !== "path") return null;
    const { before, after } = contents.sentenceAround(claim);
    if (TELLS_TO_CREATE.test(before) || WILL_BE_CREATED.test(after) || READERS_OWN.test(before)) {
      return "its sentence means a file of the reader's own";
    }
    // "Use PascalCase, e.g. `Label.tsx`" shows a form of name.
    return !claim.reference.text.includes("/") && GIVES_AN_EXAMPLE.test(before) ? "it is an example of a name" : null;
  },
};
