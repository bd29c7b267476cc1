import {
  badge,
  type Content,
  code,
  commitId,
  details,
  figures,
  inMarkdown,
  inTerminal,
  lines,
  notChecked,
  offPage,
  onPage,
  prose,
  type Report,
  searchable,
  sentences,
  soft,
  stack,
  strong,
  table,
  verbatim,
} from "../report/report.ts";
import { groupBy } from "../system/collections.ts";
import { codeBlock } from "../text/markdown.ts";
import { count, firstFew, truncate } from "../text/terminal.ts";
import { recheckAlerts } from "./alerts.ts";
import { type Decision, type IssueResult, needsAttention, type RecheckResult, type Signal } from "./result.ts";

// Pipelines match on the headings, the verdicts and the options' names, so those keep their words.

const PROCEEDING =
  "Drift noted (git-drift only) — proceeding. Run `signalbox recheck` again or update the issue if scope looks stale.";
const MOST_EVIDENCE_SHOWN = 3;
const MOST_NAMES_SHOWN = 10;

const TONES = { ambiguous: "red", incomplete: "amber", informative: "blue", clean: "green" } as const;

/** `shown` holds the issues whose signals a prompt has printed already. */
export function recheckReport(result: RecheckResult, shown = new Set<number | null>()): Report {
  const { results: issues, mode, judged_against: base, complete } = result;
  const total = (standing: string) => issues.filter((issue) => standingOf(issue) === standing).length;
  const one = (issue: IssueResult) =>
    stack(
      issues.length > 1 && !issue.blocking && `${nameOf(issue)}: ${issue.title}`,
      issue.signals.length > 0 && !(issue.decision && shown.has(issue.issue_number)) && signalsShown(issue),
      verdict(issue, result),
    );
  const comments = [
    ...groupBy(
      issues.filter(({ comment, closed }) => comment && !closed),
      ({ comment }) => comment,
    ),
  ];
  const subject = base && `${base.branch} at ${base.commit.slice(0, 7)}`;
  const body = stack(
    figures(
      ["Issues", issues.length],
      ["Ambiguous: read again", total("ambiguous"), "red"],
      ["Informative: files changed", total("informative"), "blue"],
      ["Clean", total("clean"), "green"],
      total("incomplete") > 0 && ["Incomplete", total("incomplete"), "amber"],
    ),
    onPage(backlog(issues)),
    offPage(mode === "sweep" ? sweep(issues) : stack(...issues.map(one))),
    subject && offPage(`Judged against ${subject}.`),
    comments.length > 0 && offPage(`Comments: ${comments.map(([what, same]) => `${same.length} ${what}`).join(", ")}.`),
    notChecked(result),
  );
  const calm = complete ? "No issue has gone stale" : "No stale issue in what could be checked";
  const banner = {
    subject,
    headline:
      total("ambiguous") > 0 ? `${total("ambiguous")} of ${count(issues.length, "issue")} may no longer be true` : calm,
    lead: "Each issue, against what has happened to the code since it was written.",
    needsAttention: needsAttention(result),
  };
  return { command: "recheck", outcome: result, body, banner, alerts: recheckAlerts(result) };
}

const nameOf = ({ issue_number: number }: IssueResult) => (number === null ? "Issue" : `Issue #${number}`);

export function signalsShown(issue: IssueResult): Content {
  const cells = issue.signals.map(({ kind, description, evidence }) => {
    const more = evidence.length > MOST_EVIDENCE_SHOWN ? " ..." : "";
    return [kind, description, evidence.slice(0, MOST_EVIDENCE_SHOWN).join(", ") + more];
  });
  return stack(
    verbatim(`## Drift Signals${issue.blocking ? ` — ${nameOf(issue)}` : ""}`),
    table(["Kind", "Description", "Evidence"], cells, "piped"),
  );
}

export function optionLabels(
  { issue_number: number }: IssueResult,
  mode: RecheckResult["mode"],
): Record<Decision, [string, string]> {
  const close = `gh issue close ${number} --reason completed`;
  const update: [string, string] = ["Update issue first", "edit it, then run `signalbox recheck` once more"];
  return mode === "pipeline"
    ? {
        proceed: ["Proceed anyway", "continue, current premise accepted as-is"],
        update,
        close: ["Close as resolved/obsolete", `${close} ; stop the work`],
        abort: ["Abort", "stop the work, no mutation"],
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

function verdict(issue: IssueResult, { mode, complete, results }: RecheckResult): Content {
  if (issue.blocking && issue.decision) return prose(decisionLine(issue));
  if (issue.blocking)
    return [
      inTerminal(verbatim(decisionBlock(issue, mode))),
      inMarkdown(verbatim(codeBlock(decisionBlock(issue, mode)))),
    ];
  if (!issue.complete || (!complete && results.length === 1)) return `${nameOf(issue)} could not be checked in full.`;
  if (issue.class === "informative") return prose(PROCEEDING);
  if (issue.after_update) return "Issue still relevant (re-verified after triage update).";
  if (mode === "pipeline") return "Issue still relevant.";
  const { unresolved } = issue;
  const names = unresolved.length > 0 ? "none lost" : "all found";

  return lines(
    verbatim(`${nameOf(issue)} still relevant.`),
    verbatim(`Checks: git-drift (0 commits) | symbol-drift (${names}) | dep-drift (no closed blockers)`),
    unresolved.length > 0 &&
      `Not in the code now, nor when the issue was written: ${firstFew(unresolved, MOST_NAMES_SHOWN)}`,
  );
}

/** What makes an issue stale, in a few words. */
function reasons({ signals }: IssueResult): string {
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

const standingOf = (issue: IssueResult) => (issue.complete || issue.blocking ? issue.class : "incomplete");

function sweep(issues: IssueResult[]): Content {
  const cells = issues.map((issue) => [
    verbatim(`#${issue.issue_number}`),
    standingOf(issue),
    truncate(issue.title, 48),
    reasons(issue),
  ]);
  const totals = [...groupBy(issues, standingOf)].map(([name, same]) => `${same.length} ${name}`);
  return stack(
    table(["Issue", "Class", "Title", "Why"], cells, "piped"),
    sentences(
      `${count(issues.length, "issue")} checked${totals.length > 0 ? `: ${totals.join(", ")}` : ""}.`,
      issues.some(({ blocking }) => blocking) && "`signalbox recheck N` shows an issue's evidence.",
    ),
  );
}

function backlog(issues: IssueResult[]): Content {
  return searchable("issues", issues, standingOf, [
    { title: "Issue", cell: ({ issue_number: number }) => number !== null && strong(`#${number}`) },
    {
      title: "Class",
      cell: (issue) => badge(standingOf(issue), TONES[standingOf(issue)]),
      key: (issue) => Object.keys(TONES).indexOf(standingOf(issue)),
    },
    { title: "Title", cell: issueDetail, key: (issue) => issue.title, isMain: true },
    {
      title: "Signals",
      cell: ({ signals: { length } }) => length > 0 && soft(count(length, "signal")),
      key: ({ signals }) => signals.length,
    },
  ]);
}

function issueDetail(issue: IssueResult): Content {
  const { signals, base_commit: base, closed } = issue;
  if (signals.length === 0) return details(prose(issue.title), null);
  const signalShown = ({ kind, description, evidence }: Signal) =>
    lines(
      [badge(kind, kind === "git-drift" ? "blue" : "red"), " ", prose(description)],
      evidence.map((item) => [code(item), " "]),
    );
  const lead = lines([prose(issue.title), " ", closed && badge("closed")], soft(reasons(issue)));
  return details(lead, stack(...signals.map(signalShown), base && soft("Written at ", commitId(base))));
}
