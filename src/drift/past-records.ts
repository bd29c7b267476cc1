import { frontMatterOf } from "./reading/blocks.ts";

const PAST_NAME =
  /(?:^|[/._-])(?:change_?-?logs?|release[-_ ]?notes?|whats-?_?new|post-?mortems?|retrospectives?)(?:[/._-]|$)|(?:^|\/)(?:(?:changes|history|news|releases|breaking[-_]changes|deprecations|migration|migrating|upgrade|upgrading)\.\w+$|(?:migrating|upgrading)[-_]|(?:migration|migrate|upgrade)[-_](?:guides?|notes|from|to|v?\d)|[^/]*[-_](?:migration|upgrade)(?:[-_]guide)?\.\w+$|(?:adr|rfc)[-_]?\d|adr[-_])/i;
const PAST_FOLDER =
  /(?:^|\/)(?:\.changes(?:et)?|adrs?|decisions|decision[-_]records|rfcs?|proposals|releases|migrations?|_?archived?s?|blog|_?posts|versioned_docs|retros?|artifacts|analyses|audits)\//i;
const DATED = /(?<!\d)20\d\d[-_/]?(?:0[1-9]|1[0-2])[-_/]?(?:0[1-9]|[12]\d|3[01])(?!\d)|(?:^|\/)20\d\d-\d\d[-/]/;
const WORK_PAPER =
  /(?:^|\/)(?:plans?|planning|specs?|designs?|analysis|research|reviews|reports|notes)\/|[-_.](?:plan|design|analysis)\.\w+$/i;
/** Named for an issue or a serial number, as in `042-search/plan.md`. */
const NUMBERED = /(?:^|\/)\d+[-_][^/]*(?:\/[^/]*)?$/;
const DATE_LINE = /^[\s>*_|-]*(?:date|created|generated|written|status)\b[^\n]{0,30}20\d\d-\d\d-\d\d/im;

/** Whether a doc tells how things were, so that old names belong in it. */
export function isRecordOfThePast(path: string, text: string): boolean {
  if (PAST_NAME.test(path) || PAST_FOLDER.test(path) || DATED.test(path)) return true;
  if (!WORK_PAPER.test(path)) return false;
  return NUMBERED.test(path) || DATE_LINE.test(text.slice(0, frontMatterOf(text).length + 600));
}
