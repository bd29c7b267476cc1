import { inCommit } from "../drift/describe.ts";
import {
  badge,
  type Content,
  code,
  commitId,
  details,
  edit,
  excerpt,
  figures,
  folded,
  inMarkdown,
  inTerminal,
  lines,
  link,
  listed,
  notChecked,
  offPage,
  offTerminal,
  onPage,
  output,
  pair,
  place,
  prose,
  type Report,
  rows,
  searchable,
  section,
  sentences,
  soft,
  stack,
  strong,
  verbatim,
} from "../report/report.ts";
import { groupBy, unique } from "../system/collections.ts";
import { count, oneLine, printable, truncate } from "../text/terminal.ts";
import { checkAlerts } from "./alerts.ts";
import type { CheckResult, DocFinding, RuledFinding } from "./result.ts";
import { driftDetail, rangeOf, specsPart } from "./specs-report.ts";

/** The findings that one change caused, such as every mention of a name that was renamed. */
type Cause = [DocFinding, ...DocFinding[]];

/** `all` lists what does not fail the check too. A page always has that, folded. */
export function checkReport(given: CheckResult, { all }: { all?: boolean | undefined } = {}): Report {
  // A run that an older release began has fewer lists.
  const result = { ...{ possible: [], suppressed: [], docs_unread: [] }, ...given };
  const { docs, fixed, specs, docs_checked: checked } = result;
  const row = (finding: DocFinding) => [strong(placeOf(finding)), "  ", finding.message];
  const ruled = (one: RuledFinding) => lines(row(one), soft(`${one.rule}: ${one.why}`));
  const aside = stack(
    folded("Possible:", result.possible.map(ruled)),
    folded("Suppressed:", result.suppressed.map(ruled)),
    folded("In a format that is not read:", result.docs_unread.map(place)),
  );
  const obsolete = (result.baseline?.obsolete ?? []).map(({ file, kind, reference }) => [
    place(file),
    ` ${kind} `,
    code(reference),
  ]);
  const body = stack(
    figures(
      checked !== null && ["Docs checked", checked],
      checked !== null && ["Docs that are stale", staleDocs(result), "red"],
      checked !== null && ["Certain renames", fixable(result), "blue"],
      specs && ["Specs drifted", specs.stats.specs_affected, "red"],
      specs && ["New files with no spec", specs.new_file_gaps.length, "amber"],
    ),
    specs && specsPart(specs, result.complete),
    inTerminal(lines(...fixed.map((finding) => [badge("fixed", "green"), " ", row(finding)]))),
    inTerminal(lines(...causesOf(docs).map(causeLines))),
    offTerminal(
      section("Docs", stack(docTable(docs, "references"), inMarkdown(docsSummary(result, all))), docs.length),
    ),
    result.diff && [
      inTerminal(verbatim(forTerminal(result.diff))),
      offTerminal(output(result.diff, "What --fix would change")),
    ],
    offTerminal(section("Fixed", docTable(fixed, "fixed references"), fixed.length)),
    all ? aside : onPage(aside),
    listed("In the baseline, and no longer found:", obsolete),
    listed(
      "Unclear, so worth a look:",
      (result.prose?.unclear ?? []).map(({ file, line, reason }) => [place(`${file}:${line}`), "  ", reason]),
    ),
    inTerminal(docsSummary(result, all)),
    onPage(folded("Judged to hold", (specs?.held ?? []).map(driftDetail))),
    offTerminal(folded("New files with no spec", (specs?.new_file_gaps ?? []).map(place))),
    notChecked(result),
  );
  return { command: "check", outcome: result, body, banner: bannerOf(result), alerts: checkAlerts(result) };
}

const placeOf = ({ file, line }: DocFinding) => `${file}:${line}`;
const staleDocs = ({ docs }: CheckResult) => unique(docs.map(({ file }) => file)).length;
const fixable = ({ docs }: CheckResult) => docs.filter((finding) => finding.fixable).length;
const offer = (result: CheckResult) =>
  fixable(result) > 0 && `\`signalbox check ${result.prose ? "--prose " : ""}--fix\` rewrites ${fixable(result)}.`;

function bannerOf(result: CheckResult): Report["banner"] {
  const { docs, specs, complete } = result;
  const drifted = specs?.stats.specs_affected ?? 0;
  const found = [
    docs.length > 0 && count(docs.length, "stale reference"),
    drifted > 0 && count(drifted, "drifted spec"),
  ];
  return {
    subject: specs && rangeOf(specs),
    headline:
      found.filter(Boolean).join(", ") || (complete ? "Nothing is stale" : "Nothing stale in what could be checked"),
    lead: sentences(
      "Text that was true when it was written, against the code as it is now.",
      offer(result),
      drifted > 0 && "`signalbox specs update` revises the specs.",
    ),
    needsAttention: docs.length + (specs?.drifts.length ?? 0) > 0,
  };
}

function docsSummary(result: CheckResult, isAllListed = false): Content {
  const { docs, possible, suppressed, docs_unread: unread, fixed, docs_checked: checked, baseline, skipped } = result;
  if (checked === null) return null;
  const calm = result.complete ? "No stale references in" : "Nothing stale found so far in";
  const known = suppressed.filter(({ rule }) => rule === "baseline").length;
  const aside = [
    possible.length > 0 && `${possible.length} possible`,
    suppressed.length > 0 && `${suppressed.length} suppressed${known > 0 ? ` (${known} in the baseline)` : ""}`,
    unread.length > 0 && `${count(unread.length, "file")} in a format that is not read`,
  ].filter(Boolean);
  return lines(
    sentences(
      fixed.length > 0 && `Fixed ${count(fixed.length, "reference")}.`,
      docs.length > 0 ? `${count(docs.length, "stale reference")} in ${staleDocs(result)} of` : calm,
      `${count(checked, "doc")}.`,
      offer(result),
      aside.length > 0 && `${aside.join(", ")}${isAllListed ? "." : "; --all lists them."}`,
      skipped.length > 0 && `${skipped.length} skipped by rule; --json lists them.`,
    ),
    proseSummary(result),
    baseline?.written &&
      prose(
        `Wrote ${count(known, "finding")} to ${baseline.file}. Commit it, and name it with --baseline or as \`check.baseline\` in signalbox.yaml.`,
      ),
    !!baseline?.obsolete.length &&
      prose(`\`signalbox check --write-baseline ${baseline.file}\` drops what is no longer found.`),
  );
}

function proseSummary({ prose: read }: CheckResult): Content {
  if (!read) return null;
  const { sections, cached, unread } = read;
  if (sections === 0) return "No section's code has changed, so no agent was asked.";
  return sentences(
    `Judged ${sections - unread} of ${count(sections, "section")} in question${cached > 0 ? `, ${cached} from the cache` : ""}.`,
    unread > 0 && `${unread} ${unread === 1 ? "is" : "are"} left unread.`,
  );
}

/** Line ends stay, so that it applies. */
function forTerminal(diff: string): string {
  return diff.split("\r\n").map(printable).join("\r\n").replaceAll("##[", "## [").replace(/\n$/, "");
}

/** In the order in which each is first met. A path and a link to the same file have one cause. */
function causesOf(findings: DocFinding[]): Cause[] {
  const causeOf = ({ commit, name, reference, source_file, change, evidence, file, line }: DocFinding) =>
    (evidence ? [file, line, reference] : [commit, name ?? reference, source_file, change]).join("\0");
  return [...groupBy(findings, causeOf).values()] as Cause[];
}

/** How one place spells it, where that is not how the cause is told. */
function spellingOf({ reference, replacement }: DocFinding, [first]: Cause): Content {
  return reference !== first.reference && soft("  ", reference, replacement && ` → ${replacement}`);
}

/** For a sentence: the code that shows it to be wrong, and what to write. */
function correctionOf({ evidence, replacement }: DocFinding): Content {
  if (!evidence) return null;
  const where = evidence.line === null ? `removed from ${evidence.file}` : `${evidence.file}:${evidence.line}`;
  return rows([
    soft(where, "  ", code(truncate(oneLine(evidence.quote.trim()), 100))),
    replacement ? ["Write: ", oneLine(replacement)] : "Delete it.",
  ]);
}

function causeLines(cause: Cause): Content {
  const [first] = cause;
  if (cause.length === 1) return lines([strong(placeOf(first)), "  ", first.message], correctionOf(first));
  return lines(first.message, rows(cause.map((one) => [strong(placeOf(one)), spellingOf(one, cause)])));
}

function docTable(findings: DocFinding[], noun: string): Content {
  const where = (one: DocFinding) => link(one.excerpts?.doc_url ?? null, place(placeOf(one)));
  return searchable(noun, causesOf(findings), ([{ kind }]) => kind, [
    { title: "Where", cell: (cause) => lines(...cause.map(where)) },
    { title: "Kind", cell: ([{ kind }]) => badge(kind) },
    {
      title: "What happened",
      cell: (cause) => [
        onPage(whatHappened(cause)),
        offPage(cause[0].message, cause[0].evidence && ` Write: ${cause[0].replacement || "nothing"}`),
      ],
      isMain: true,
    },
    {
      title: "Since",
      cell: ([{ commit, date, excerpts }]) =>
        commit
          ? [soft(date), " ", link(excerpts?.commit_url ?? null, commitId(commit))]
          : badge("uncommitted", "amber"),
      key: ([{ date }]) => date ?? "9999",
      on: "html",
    },
  ]);
}

function whatHappened(cause: Cause): Content {
  const [first] = cause;
  const { reference, renamed_to, value, message, subject, commit, source_file, excerpts } = first;
  const successor = first.evidence ? first.replacement || "(delete)" : (renamed_to ?? value);
  const lead = lines(
    [
      code(reference),
      successor !== null && [" → ", code(successor)],
      first.fixable && !first.evidence && [" ", badge("certain", "blue")],
    ],
    soft(message.replace(` ${inCommit(first)}`, ""), subject && `, by “${subject}”`),
  );
  if (!excerpts) return lead;
  const pages = cause.map(({ file, line, excerpts: { doc } = excerpts }) =>
    excerpt({ caption: file, file, text: doc.text, firstLine: doc.first_line, cited: [line, line] }),
  );
  const caption = `${source_file}, ${commit ? `in ${commit.slice(0, 7)}` : "not committed"}`;
  const change = excerpts.change && edit({ file: source_file, caption, ...excerpts.change });
  return details(lead, stack(change ? pair(pages[0], change) : pages[0], ...pages.slice(1)));
}
