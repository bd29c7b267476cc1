import type { Decision, IssueResult, RecheckResult } from "../recheck/result.ts";
import { groupBy } from "../system/collections.ts";
import { markdownTable, markdownText } from "../text/markdown.ts";
import { count, oneLine, truncate } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";

// The headings, verdicts and options here are the recheck procedure's, word for word: pipelines match on them.

const PROCEEDING =
  "Drift noted (git-drift only) — proceeding. Re-run /R-recheck or update the issue if scope looks stale.";
const MOST_EVIDENCE_SHOWN = 3;

/** How a view shows outside text and tables. */
interface Style {
  escape(text: string): string;
  table(header: string[], rows: string[][]): string;
  verbatim(text: string): string;
}

const MARKDOWN: Style = { escape: markdownText, table: markdownTable, verbatim: (text) => `\`\`\`\n${text}\n\`\`\`` };
const TEXT: Style = { escape: oneLine, table: paddedTable, verbatim: (text) => text };

function paddedTable(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), title.length),
  );
  const line = (cells: string[]) => `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;
  return [line(header), `|${widths.map((width) => "-".repeat(width + 2)).join("|")}|`, ...rows.map(line)].join("\n");
}

const nameOf = ({ issue_number: number }: IssueResult) => (number === null ? "Issue" : `Issue #${number}`);

export function signalsText(issue: IssueResult, { escape: show, table } = TEXT): string {
  const rows = issue.signals.map(({ kind, description, evidence }) => {
    const more = evidence.length > MOST_EVIDENCE_SHOWN ? " ..." : "";
    return [kind, show(description), show(evidence.slice(0, MOST_EVIDENCE_SHOWN).join(", ") + more)];
  });
  return blocks(
    `## Drift Signals${issue.blocking ? ` — ${nameOf(issue)}` : ""}`,
    table(["Kind", "Description", "Evidence"], rows),
  );
}

export function optionLabels(
  { issue_number: number }: IssueResult,
  mode: RecheckResult["mode"],
): Record<Decision, [string, string]> {
  const close = `gh issue close ${number} --reason completed`;
  const update: [string, string] = ["Update issue first", "re-invoke /issue-triage, then re-run /R-recheck once"];
  return mode === "pipeline"
    ? {
        proceed: ["Proceed anyway", "continue, current premise accepted as-is"],
        update,
        close: ["Close as resolved/obsolete", `${close} ; abort /R-dev`],
        abort: ["Abort", "exit /R-dev cleanly, no mutation"],
      }
    : {
        proceed: ["Proceed", "continue with current premise"],
        update,
        close: ["Close as resolved/obsolete", close],
        abort: ["Abort", "exit cleanly, no mutation"],
      };
}

function decisionBlock(issue: IssueResult, mode: RecheckResult["mode"]): string {
  const { options } = issue;
  const labels = optionLabels(issue, mode);
  const option = (decision: Decision) => `Option ${options.indexOf(decision) + 1}`;
  const moot = `${option(options.includes("close") ? "close" : "abort")} if issue is moot`;
  const verbs = options.map((decision) => (decision === "proceed" ? "continue" : decision));
  const added = ["path-missing", "code-changed", "fix-landed"].filter((kind) =>
    issue.signals.some((one) => one.kind === kind),
  );
  return [
    `── Decision: ${nameOf(issue)} ambiguous drift ──`,
    `Context:     ${["symbol-missing", "dep-resolved", ...added].join(" and/or ")} (see ## Drift Signals above)`,
    `Target:      decide whether to ${verbs.slice(0, -1).join(", ")}${verbs.length > 2 ? "," : ""} or abort`,
    "Path:        executed immediately after choice",
    "",
    "Options:",
    ...options.map(
      (one, index) => `  ${index + 1}. ${labels[one][0].padEnd(mode === "pipeline" ? 21 : 10)} — ${labels[one][1]}`,
    ),
    options.includes("update")
      ? `Recommended: ${option("update")} if symbols/blockers suggest rewrite; ${moot}`
      : `Recommended: ${moot}; Option 1 if premise still holds`,
    "",
    `To choose, run this again with --decide ${options.join("|")}.`,
  ].join("\n");
}

function decisionLine(issue: IssueResult): string {
  const number = issue.issue_number;
  if (issue.decision === "proceed") return "Proceeding: the issue is taken as it stands.";
  if (issue.decision === "abort") return "Aborted.";
  if (issue.decision === "close")
    return issue.closed ? `Closed #${number}, with the evidence as a comment.` : `#${number} was left as it is.`;
  return `Edit issue #${number}, then run \`signalbox recheck ${number} --from-dev --update-iter=2\`.`;
}

function verdict(issue: IssueResult, { mode, complete, results }: RecheckResult, style: Style): string {
  if (issue.blocking) return issue.decision ? decisionLine(issue) : style.verbatim(decisionBlock(issue, mode));
  if (!issue.complete || (!complete && results.length === 1)) return `${nameOf(issue)} could not be checked in full.`;
  if (issue.class === "informative") return PROCEEDING;
  if (issue.after_update) return "Issue still relevant (re-verified after triage update).";
  if (mode === "pipeline") return "Issue still relevant.";
  return `${nameOf(issue)} still relevant.\nChecks: git-drift (0 commits) | symbol-drift (all found) | dep-drift (no closed blockers)`;
}

/** What makes an issue stale, in a few words. */
export function reasons({ signals }: IssueResult): string {
  const words = [...groupBy(signals, ({ kind }) => kind)].reverse().flatMap(([kind, same]) => {
    if (kind === "fix-landed") return `fixed in ${same.flatMap(({ evidence }) => evidence).join(", ")}`;
    if (kind === "code-changed") return `${same[0]?.name} changed`;
    if (kind === "dep-resolved") return `${same.map(({ name }) => name).join(", ")} closed`;
    return kind === "git-drift"
      ? []
      : same.map(({ name, renamed_to }) => (renamed_to ? `${name} → ${renamed_to}` : `${name} gone`));
  });
  const shown = words.slice(0, 2).join("; ") || (signals[0]?.description.replace(/ since .*/, "") ?? "");
  return truncate(shown, 70) + (words.length > 2 ? ` (+${words.length - 2})` : "");
}

export const standingOf = (issue: IssueResult) => (issue.complete || issue.blocking ? issue.class : "incomplete");

function sweep({ results }: RecheckResult, { escape: show, table }: Style): string {
  const rows = results.map((issue) => [
    `#${issue.issue_number}`,
    standingOf(issue),
    show(truncate(issue.title, 48)),
    show(reasons(issue)),
  ]);
  const totals = [...groupBy(results, standingOf)].map(([name, same]) => `${same.length} ${name}`);
  const advice = results.some(({ blocking }) => blocking) ? " `signalbox recheck N` shows an issue's evidence." : "";
  return blocks(
    rows.length > 0 && table(["Issue", "Class", "Title", "Why"], rows),
    `${count(results.length, "issue")} checked${totals.length > 0 ? `: ${totals.join(", ")}` : ""}.${advice}`,
  );
}

function report(result: RecheckResult, style: Style, shown: Set<number | null>): string {
  const { results, mode, judged_against: base } = result;
  const one = (issue: IssueResult) => {
    const showsSignals = issue.signals.length > 0 && !(issue.decision && shown.has(issue.issue_number));
    const heading = results.length > 1 && !issue.blocking && `${nameOf(issue)}: ${style.escape(issue.title)}`;
    return blocks(heading, showsSignals && signalsText(issue, style), verdict(issue, result, style));
  };
  const comments = [
    ...groupBy(
      results.filter(({ comment, closed }) => comment && !closed),
      ({ comment }) => comment,
    ),
  ];
  return blocks(
    ...(mode === "sweep" ? [sweep(result, style)] : results.map(one)),
    base && `Judged against ${style.escape(base.branch)} at ${base.commit.slice(0, 7)}.`,
    comments.length > 0 && `Comments: ${comments.map(([what, same]) => `${same.length} ${what}`).join(", ")}.`,
  );
}

/** `shown` holds the issues whose signals a prompt has printed already. */
export function recheckViews(shown: Set<number | null>) {
  return {
    text: (result: RecheckResult, paint: Painter) => blocks(report(result, TEXT, shown), notCheckedText(result, paint)),
    markdown: (result: RecheckResult) => blocks(report(result, MARKDOWN, shown), notCheckedMarkdown(result)),
  };
}
