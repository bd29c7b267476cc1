import { hasWord } from "../../text/names.ts";
import { folderOf } from "../../text/paths.ts";
import { isChangelog, isPlanOrGuide } from "../records.ts";
import type { Case, Rule } from "./rule.ts";

// A link is there to be followed, so only the first of these applies to one.

const isLink = ({ claim }: Case) => claim.reference.kind === "link";

/** Maintainers leave a released entry as it was written. */
export const changelogLink: Rule = {
  name: "old-entry",
  outcome: "possible",
  why: (found) =>
    isLink(found) && found.drift.change !== "dead" && isChangelog(found.claim.page.unnamedPath)
      ? "it stands in a changelog, and worked when its entry was written"
      : null,
};

/** A version and nothing but a date or a code name: `1.2.1 Run` is a numbered section. */
const RELEASE_HEADING =
  /^\W*(?:(?:version|release) )?(?:v\d+\.\d+(?:\.\d+)?\b.*|\d+\.\d+\.\d+\S*(?:\W+.*\b(?:19|20)\d\d\b.*|\W*))$/i;
const OF_ANOTHER_VERSION =
  /\b\d+\.x\b|\b(?:before|until|prior to|older than|pre)[ -](?:v|version )?\d|\blegacy\b|<=? ?v?\d/i;
const CHANGES_HEADING =
  /^\W*(?:change ?log|release notes|(?:version |revision )?history|what'?s new|(?:breaking )?changes|removed|deprecat\w+|migrat\w+|upgrad\w+)\b/i;
const TELLS_OF_CHANGES =
  /\bv?\d+\.(?:\d+|x)\b|\bv\d+\b|^\W*(?:add|fix|remove|change|rename|drop|replace)(?:s|d|ed|ped)?\b/im;

export const pastSection: Rule = {
  name: "past-section",
  outcome: "possible",
  why(found) {
    const { claim, contents } = found;
    if (isLink(found) || !claim.page.unnamedPath) return null;
    const region = contents.regionAt(claim.offset);
    const heading = contents.headingsAbove(claim.offset).find(({ label, start, level }) => {
      if (RELEASE_HEADING.test(label) || (level > 1 && OF_ANOTHER_VERSION.test(label))) return true;
      return (
        CHANGES_HEADING.test(label) &&
        TELLS_OF_CHANGES.test(contents.text.slice(start, Math.min(start + 600, region?.end ?? start)))
      );
    });
    return heading ? `it stands under "${heading.label}", which tells of past versions` : null;
  },
};

export const pastPage: Rule = {
  name: "plan-or-guide",
  outcome: "possible",
  why(found) {
    if (isLink(found) || !found.claim.page.unnamedPath) return null;
    const title = found.contents.outline.regions.find(({ kind }) => kind === "heading")?.label ?? "";
    const isTitled =
      /\b(?:design doc\w*|proposal|implementation plan|migration guide|historical|RFC)\b|^(?:migrating|upgrading) (?:from|to) /i.test(
        title,
      );
    return isPlanOrGuide(found.claim.page.unnamedPath) || isTitled
      ? "the page is a plan, a design or a guide to an old version"
      : null;
  },
};

const SAYS_IT_IS_OVER =
  /\b(?:this|these|the following) (?:[\w`-]+ ){0,4}(?:was|were|has been|have been|is|are) (?:\w+ )?\W{0,2}(?:removed|archived|discontinued|outdated|no longer|moved to|superseded)\b|\b(?:was|been) moved (?:in)?to (?:a separate|its own)\b|^(?:removed|archived): true/im;

/** The page's opening, or that of a section around the claim, says that its subject is gone. */
export const removedFeature: Rule = {
  name: "removed-feature",
  outcome: "possible",
  why(found) {
    if (isLink(found)) return null;
    const isSaid = openingsAbove(found).some((opening) => SAYS_IT_IS_OVER.test(opening));
    return isSaid || knowsTheToolLeft(found) ? "the page says that its subject was removed or is out of date" : null;
  },
};

export const saysDeprecated: Rule = {
  name: "says-deprecated",
  outcome: "suppressed",
  why(found) {
    const { drift, contents, claim } = found;
    if (drift.kind !== "deprecated") return null;
    const notices = [...contents.text.matchAll(/deprecat|obsolete|legacy/gi)].map(({ index }) => index);
    const isNear = (at: number) =>
      Math.abs(at - claim.offset) < 600 || hasWord(contents.text.slice(Math.max(0, at - 300), at + 300), drift.name);
    const isSaid = notices.some(isNear) || openingsAbove(found).some((opening) => /deprecat/i.test(opening));
    // An autodoc directive shows the code's own notice.
    const isShown =
      claim.reference.kind === "symbol" &&
      claim.reference.form === "declared" &&
      /auto\w+::|^:::/.test(contents.sentenceAround(claim).before);
    const namesSuccessor = !!drift.successor && hasWord(contents.text, drift.successor.text);
    return isSaid || isShown || namesSuccessor ? "the page says that it is deprecated, or names its successor" : null;
  },
};

const CALLS_IT_OLD =
  /\b(?:(?:old|older|previous|former|legacy|original|earlier|deleted|retired) (?:\w+ )?(?:`[^`]+`(?: \w+)?,? (?:or |and )?)*|never (?:\w+ ){0,2}|instead of |rather than )\W{0,3}$/i;

export const calledOld: Rule = {
  name: "called-old",
  outcome: "possible",
  why(found) {
    const { before } = found.contents.sentenceAround(found.claim);
    return !isLink(found) && CALLS_IT_OLD.test(before) ? "its sentence calls it the old one, or the wrong one" : null;
  },
};

function openingsAbove({ claim, contents }: Case): string[] {
  const { text, outline } = contents;
  const starts = [0, outline.frontMatter?.end ?? 0, ...contents.headingsAbove(claim.offset).map(({ start }) => start)];
  return starts.map((start) => {
    const next = outline.regions.find(
      (region) => region.kind === "heading" && region.level > 1 && region.start > start,
    );
    return text.slice(start, Math.min(next?.start ?? text.length, start + 700));
  });
}

/** A page that says where a tool went means that tool's flags there. The tool is known by a folder that held the flag. */
function knowsTheToolLeft({ contents, drift }: Case): boolean {
  if (drift.kind !== "flag") return false;
  const moved = [
    ...contents.text.matchAll(/(\w+[-_][\w-]+)\W{1,3}(?:has |was |is )?(?:relocated|moved to|extracted)\b/g),
  ];
  return moved.some(([, tool = ""]) => folderOf(drift.file).split("/").includes(tool));
}
