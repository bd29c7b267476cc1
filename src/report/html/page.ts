import { createHash } from "node:crypto";
import manifest from "../../../package.json" with { type: "json" };
import type { RunResult } from "../../runs/workflow.ts";
import type { Omission, Outcome } from "../../system/outcome.ts";
import { count } from "../../text/terminal.ts";
import { type Content, code, html, Markup, prose } from "./markup.ts";
import { badge, folded, list } from "./pieces.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

export interface Page {
  job: string;
  /** Where the result is from: a branch, a commit. */
  subject?: string | null | undefined;
  headline: string;
  lead: Content;
  needsAttention: boolean;
  result: Outcome & Partial<RunResult<object>>;
  body: Content;
}

/** One file that loads nothing. Its policy lets only our own script run, should an escape ever be missed. */
export function page({ job, subject, headline, lead, needsAttention, result, body }: Page): string {
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'; base-uri 'none'; form-action 'none'`;
  const aspect = needsAttention ? "red" : result.complete ? "green" : "amber";
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="generator" content="signalbox ${manifest.version}">
<title>${headline} · signalbox ${job}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<span class="signal" data-aspect="${aspect}" aria-hidden="true"><i class="red"></i><i class="amber"></i><i class="green"></i></span>
<div><p class="crumbs"><b>signalbox ${job}</b>${subject && html` <span>${subject}</span>`}</p><h1>${headline}</h1><p class="lead">${lead}</p></div>
</header>
<main>
${notChecked(result)}
${result.warnings.length > 0 && html`<div class="warnings">${list(result.warnings.map((text) => [badge("warning", "amber"), " ", prose(text)]))}</div>`}
${body}
${folded("Left out by rule", result.skipped.map(omission))}
</main>
<footer>signalbox ${manifest.version}${runNote(result)}</footer>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>`.source;
}

function omission({ what, why }: Omission): Content {
  return html`<b>${what}</b>: ${prose(why)}`;
}

function notChecked({ not_checked: omissions }: Outcome): Content {
  return (
    omissions.length > 0 &&
    html`<section class="notice amber"><h2>Not checked</h2>${list(omissions.map(omission))}</section>`
  );
}

function runNote({ run_id, usage }: Page["result"]): Content {
  const cost = typeof usage?.cost_usd === "number" && ` · $${usage.cost_usd.toFixed(2)}`;
  return [run_id && html` · run ${code(run_id)}`, usage && ` · ${count(usage.jobs, "job")}`, cost];
}
