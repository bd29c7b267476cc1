import { foreignName, suppliedByDependency } from "./another-project.ts";
import { generatedPage } from "./generated-page.ts";
import { ignoreComment } from "./ignore-comment.ts";
import { inSamples } from "./in-samples.ts";
import { keptByAuthor, longSurvived, movedOut } from "./left-standing.ts";
import { olderThanCode } from "./older-than-code.ts";
import { ownExample, sharedWithExample } from "./own-example.ts";
import { calledOld, changelogLink, pastPage, pastSection, removedFeature, saysDeprecated } from "./past.ts";
import { readersFile } from "./readers-file.ts";
import type { Rule } from "./rule.ts";
import { tellsOfRemoval } from "./tells-of-removal.ts";

const writtenAfter: Rule = {
  name: "written-after",
  outcome: "possible",
  why: ({ timing, claim }) =>
    timing === "after" && claim.reference.kind !== "link"
      ? "it was written after the change, and may mean something else"
      : null,
};

const weakEvidence: Rule = { name: "weak-evidence", outcome: "possible", why: ({ drift }) => drift.doubt ?? null };

/** The first that applies decides, so those that drop a finding come first. */
export const RULES: Rule[] = [
  ignoreComment,
  tellsOfRemoval,
  saysDeprecated,
  readersFile,
  foreignName,
  ownExample,
  generatedPage,
  changelogLink,
  pastSection,
  pastPage,
  removedFeature,
  writtenAfter,
  keptByAuthor,
  calledOld,
  longSurvived,
  sharedWithExample,
  inSamples,
  olderThanCode,
  movedOut,
  suppliedByDependency,
  weakEvidence,
];

export const RULES_FOR_ANY_TEXT: Rule[] = [foreignName, suppliedByDependency, weakEvidence];
