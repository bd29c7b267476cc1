// A name alone does not make a page a record of the past: a tool that writes changelogs has a page called changelog.md.

const CONVENTIONAL_RECORD =
  /(?:^|\/)(?:(?:CHANGE_?-?LOG|CHANGES|HISTORY|NEWS|RELEASE[-_]?NOTES|RELEASES)[^/a-z]*\.\w+$|\.changes(?:et)?\/|versioned_docs\/)/;
const DATED = /(?<!\d)20\d\d[-_/]?(?:0[1-9]|1[0-2])[-_/]?(?:0[1-9]|[12]\d|3[01])(?!\d)|(?:^|\/)20\d\d-\d\d[-/]/;
const GUIDE_TO_A_VERSION =
  /(?:migrat|upgrad)[^/]*[-_/]v?\d+(?:[._-][\dx]+)*(?:[-_][^/]*)?\.\w+$|(?:^|\/)v?\d[^/]*(?:migrat|upgrad)[^/]*$/i;
const RECORD_NAME =
  /(?:^|[/._-])(?:change_?-?logs?|changes|history|news|releases?|release[-_ ]?notes?|announce\w*|whats-?_?new|post-?mortems?|retrospectives?|adrs?|rfcs?|decisions?|decision[-_]records|blog|_?posts)(?:[/._-]|$)/i;
/** Named for a version, an issue or a serial number, as in `release-notes/v1.md` and `adr/0001-config.md`. */
const NUMBERED = /(?:^|\/)(?:[a-z]+[-_])?(?:v?\d+(?:\.[\dx]+)*|\d+[-_.][^/]*)(?:\/[^/]*|\.\w+)$/i;
const VERSION_HEADING = /^(?:[#=]+ +)?\W?(?:[\w-]+:? ){0,2}\W?v?\d+\.\d+(?:\.\d+)?\b[^\n]{0,60}$/gm;
const DATE_LINE = /^[\s>*_|:-]*(?:date|created|generated|written|status|published)\b[^\n]{0,30}20\d\d/im;

const PLAN_OR_GUIDE =
  /(?:^|\/)(?:plans?|\.?planning|\.taskmaster|todos?|[ks]ep|[kp]eps|backlog|prds?|agent-memory|memory-bank|thoughts|devlogs?|handoffs?|\.kiro\/specs|openspec\/changes|designs?|design[-_]docs?|proposals?|rfcs?|adrs?|decisions|analys[ie]s|research|audits|reviews|reports|artifacts|_?archived?s?|blog|_?posts|retros?|migrations?|v?\d+(?:\.[\dx]+)+|v\d+)\/|(?:^|[/_.-])(?:(?:plan|design|proposal|analysis|roadmap|todo|prd)\.\w+$|phase[-_]?\d)|(?:^|\/)(?:(?:migration|migrating|upgrade|upgrading|deprecations?|breaking[-_]changes)\.\w+$|(?:migrating|upgrading)[-_]|(?:migration|migrate|upgrade)[-_](?:guides?|notes|from|to|v?\d)|[^/]*[-_](?:migration|upgrade)(?:[-_]guide)?\.\w+$)|(?:^|\/)specs?\/\d+[-_]/i;

/** Whether the path alone shows that a page tells how things were, or its text has to be asked, or neither. */
export function recordByPath(path: string): "record" | "ask" | null {
  if (CONVENTIONAL_RECORD.test(path) || DATED.test(path) || GUIDE_TO_A_VERSION.test(path)) return "record";
  if (!RECORD_NAME.test(path)) return null;
  return NUMBERED.test(path) ? "record" : "ask";
}

export function isChangelog(path: string): boolean {
  return CONVENTIONAL_RECORD.test(path) || (/change_?-?logs?\/|release[-_]?notes\//i.test(path) && NUMBERED.test(path));
}

/** For a page that is named like a record: whether it is laid out as one, by versions or under a date. */
export function readsAsRecord(text: string): boolean {
  return (text.match(VERSION_HEADING)?.length ?? 0) >= 2 || DATE_LINE.test(text.slice(0, 1200));
}

/** Plans and guides to upgrading name what was, or what was meant to be, as often as what is. */
export function isPlanOrGuide(path: string): boolean {
  return PLAN_OR_GUIDE.test(path);
}
