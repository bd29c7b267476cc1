import { type IssueResult, needsAttention, type RecheckResult, type Signal } from "../../recheck/result.ts";
import { count } from "../../text/terminal.ts";
import { reasons, standingOf } from "../recheck.ts";
import { type Content, code, html, prose } from "./markup.ts";
import { page } from "./page.ts";
import { badge, commitId, figures } from "./pieces.ts";
import { expandable, table } from "./table.ts";

const TONES = { ambiguous: "red", incomplete: "amber", informative: "blue", clean: "green" } as const;

export function recheckPage(result: RecheckResult): string {
  const { results: issues, judged_against: base } = result;
  const total = (standing: string) => issues.filter((issue) => standingOf(issue) === standing).length;
  const calm = result.complete ? "No issue has gone stale" : "No stale issue in what could be checked";
  const stale = total("ambiguous");
  return page({
    job: "recheck",
    subject: base && `${base.branch} at ${base.commit.slice(0, 7)}`,
    headline: stale > 0 ? `${stale} of ${count(issues.length, "issue")} may no longer be true` : calm,
    lead: "Each issue, against what has happened to the code since it was written.",
    needsAttention: needsAttention(result),
    result,
    body: [
      figures([
        ["Issues", issues.length],
        ["Ambiguous: read again", stale, "red"],
        ["Informative: files changed", total("informative"), "blue"],
        ["Clean", total("clean"), "green"],
        ...(total("incomplete") > 0 ? [["Incomplete", total("incomplete"), "amber"] as [string, number, "amber"]] : []),
      ]),
      table({
        noun: "issues",
        rows: issues,
        group: standingOf,
        columns: [
          { title: "Issue", cell: ({ issue_number: number }) => number !== null && html`<b>#${number}</b>` },
          {
            title: "Class",
            cell: (issue) => badge(standingOf(issue), TONES[standingOf(issue)]),
            key: (issue) => Object.keys(TONES).indexOf(standingOf(issue)),
          },
          { title: "Title", cell: issueDetail, key: ({ title }) => title, isMain: true },
          {
            title: "Signals",
            cell: ({ signals: { length } }) => length > 0 && html`<small>${count(length, "signal")}</small>`,
            key: ({ signals }) => signals.length,
          },
        ],
      }),
    ],
  });
}

function issueDetail(issue: IssueResult): Content {
  const { title, signals, base_commit: base, closed } = issue;
  if (signals.length === 0) return html`<p class="unopenable">${prose(title)}</p>`;
  const lead = html`${prose(title)} ${closed && badge("closed")}<br><small>${reasons(issue)}</small>`;
  return expandable(lead, [signals.map(signalDetail), base && html`<p class="soft">Written at ${commitId(base)}</p>`]);
}

function signalDetail({ kind, description, evidence }: Signal): Content {
  const label = badge(kind, kind === "git-drift" ? "blue" : "red");
  return html`<p>${label} ${prose(description)}<br>${evidence.map((item) => [code(item), " "])}</p>`;
}
