import { createHash } from "node:crypto";
import manifest from "../../../package.json" with { type: "json" };
import { groupBy } from "../../system/collections.ts";
import type { Omission } from "../../system/outcome.ts";
import { count } from "../../text/terminal.ts";
import {
  badge,
  bar,
  type Content,
  code,
  drawWith,
  folded,
  type NodeOf,
  prose,
  type Renderer,
  type Report,
  rows,
  splitProse,
  strong,
} from "../report.ts";
import { codeListing, editListing, outputListing } from "./html/listing.ts";
import { html, Markup } from "./html/markup.ts";
import { SCRIPT } from "./html/script.ts";
import { STYLE } from "./html/style.ts";

/** One file that loads nothing. Its policy lets only our own script run, should an escape ever be missed. */
export function render({ command, banner, outcome, body }: Report): string {
  const { subject, headline = command, lead, needsAttention } = banner ?? {};
  const { not_checked, warnings, skipped, complete, run_id, usage } = outcome;
  const scriptHash = createHash("sha256").update(SCRIPT).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'; base-uri 'none'; form-action 'none'`;
  const omission = ({ what, why }: Omission) => [strong(what), ": ", prose(why)];
  const cost = typeof usage?.cost_usd === "number" && ` · $${usage.cost_usd.toFixed(2)}`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="generator" content="signalbox ${manifest.version}">
<title>${headline} · signalbox ${command}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<span class="signal" data-aspect="${needsAttention ? "red" : complete ? "green" : "amber"}" aria-hidden="true"><i class="red"></i><i class="amber"></i><i class="green"></i></span>
<div><p class="crumbs"><b>signalbox ${command}</b>${subject && html` <span>${subject}</span>`}</p><h1>${headline}</h1><p class="lead">${draw(lead)}</p></div>
</header>
<main>
${not_checked.length > 0 && html`<section class="notice amber"><h2>Not checked</h2>${draw(rows(not_checked.map(omission)))}</section>`}
${warnings.length > 0 && html`<div class="warnings">${draw(rows(warnings.map((text) => [badge("warning", "amber"), " ", prose(text)])))}</div>`}
${draw(body)}
${draw(folded("Left out by rule", skipped.map(omission)))}
</main>
<footer>signalbox ${manifest.version}${draw([run_id && [" · run ", code(run_id)], usage && ` · ${count(usage.jobs, "job")}`, cost])}</footer>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>`.source;
}

const draw = (content: Content) => new Markup(drawWith("html", renderer, content));
const drawn = (parts: Content[]) => parts.map(draw).filter(({ source }) => source);
const join = (parts: Content[], between: string) =>
  drawn(parts)
    .map(({ source }) => source)
    .join(between);
const totalOf = (total: number | undefined) => total !== undefined && html` <span class="total">${total}</span>`;

/** Text is escaped, so a tag at the start is one of ours. */
const BLOCK = /^<(?:section|div|details|figure|dl|ul|table|p|h2)\b/;
const asBlock = (part: Markup) => (BLOCK.test(part.source) ? part : html`<p>${part}</p>`);

const renderer: Renderer = {
  text: (text) => html`${text}`.source,
  code: ({ text }) => html`<code>${text}</code>`.source,
  prose: ({ text }) => draw(splitProse(text)).source,
  place: ({ text }) =>
    html`<span class="place">${text.split(/(?<=\/)/).map((piece) => html`${piece}<wbr>`)}</span>`.source,
  verbatim: ({ text }) => outputListing({ text }).source,
  warning: ({ text }) => html`<span class="drift">${text}</span>`.source,
  strong: ({ content }) => html`<b>${draw(content)}</b>`.source,
  soft: ({ content }) => html`<small>${draw(content)}</small>`.source,
  badge: ({ content, tone }) => html`<span class="badge ${tone}">${draw(content)}</span>`.source,
  link: ({ url, content }) =>
    (url && /^https?:\/\//.test(url) ? html`<a href="${url}" rel="noreferrer">${draw(content)}</a>` : draw(content))
      .source,
  tags: ({ parts }) => `<span class="tags">${join(parts, " ")}</span>`,
  lines: ({ parts }) => join(parts, "<br>"),
  stack({ parts, isSideBySide }) {
    const blocks = drawn(parts).map(asBlock);
    return (isSideBySide ? html`<div class="pair">${blocks}</div>` : html`${blocks}`).source;
  },
  heading: ({ title }) => html`<h2>${title}</h2>`.source,
  section({ title, body, look, total }) {
    const [content, name] = [draw(body), html`${title.replace(/:$/, "")}${totalOf(total)}`];
    if (!content.source) return "";
    if (look === "folded")
      return html`<details class="card folded"><summary>${name}</summary>${content}</details>`.source;
    if (look === "panel") return html`<section class="card panel"><h2>${name}</h2>${content}</section>`.source;
    const card = content.source.startsWith("<ul") ? html`<div class="card">${content}</div>` : content;
    return html`<section><h2>${name}</h2>${card}</section>`.source;
  },
  list({ items }) {
    const shown = drawn(items).map((item) => html`<li>${item}</li>`);
    return shown.length > 0 ? html`<ul class="rows">${shown}</ul>`.source : "";
  },
  facts({ pairs }) {
    const shown = pairs.flatMap(([label, value]) =>
      drawn([value]).map((one) => html`<dt>${label}</dt><dd>${one}</dd>`),
    );
    return shown.length > 0 ? html`<dl class="facts">${shown}</dl>`.source : "";
  },
  table: (table) => (table.rows.length > 0 ? tableOf(table).source : ""),
  details: (details) => detailsOf(details).source,
  filter: (filter) => filterOf(filter).source,
  excerpt: (excerpt) => codeListing(excerpt).source,
  output: (output) => outputListing(output).source,
  edit: (edit) => editListing(edit).source,
  figures({ items }) {
    const cells = items.map(
      ([label, value, tone]) => html`<div class="card ${value !== 0 && tone}"><dt>${label}</dt><dd>${value}</dd></div>`,
    );
    return html`<dl class="figures">${cells}</dl>`.source;
  },
  funnel({ stages }) {
    const steps = stages.map(({ label, left, lost }, index) => {
      const filled = draw(bar(left, stages[0]?.left ?? 0, index === stages.length - 1 ? "blue" : "grey"));
      return html`<li><span>${label}</span> ${filled} <b>${left}</b> <small>${lost && `−${lost}`}</small></li>`;
    });
    return html`<section class="card panel"><h2>Funnel</h2><ol class="funnel">${steps}</ol></section>`.source;
  },
  bar({ part, whole, tone }) {
    const percent = whole === 0 ? 0 : Math.round((part * 1000) / whole) / 10;
    return html`<span class="bar ${tone}" aria-hidden="true"><span style="width:${percent}%"></span></span>`.source;
  },
};

function tableOf({ header, rows }: NodeOf<"table">): Markup {
  const titles = header.map(({ title }) => html`<th scope="col"><button type="button">${title}</button></th>`);
  const body = rows.map(({ cells, keys = [], group }) => {
    const shown = cells.map((cell, column) => {
      const key = keys[column] !== undefined && html` data-key="${keys[column]}"`;
      return html`<td class="${header[column]?.isMain && "main"}"${key}>${draw(cell)}</td>`;
    });
    return html`<tr data-group="${group}">${shown}</tr>\n`;
  });
  return html`<table><thead><tr>${titles}</tr></thead><tbody>${body}</tbody></table>`;
}

function detailsOf({ summary, label, body, look, isOpen, id, group }: NodeOf<"details">): Markup {
  const [lead, more, open] = [draw(summary), draw(body), isOpen && html` open`];
  if (look === "finding") {
    return html`<details class="card finding" id="${id}"${open}><summary><h3>${lead}</h3>${draw(label)}</summary><div class="stack">${more}</div></details>`;
  }
  if (look === "feature")
    return html`<details class="feature"${open}><summary>${lead}</summary><div>${more}</div></details>`;
  if (!more.source) return html`<p class="${!look && "unopenable"}">${lead}</p>`;
  if (look === "probe") return html`<details class="probe"><summary>${lead}</summary>${more}</details>`;
  const plain = html`<details><summary>${lead}</summary><div class="more">${more}</div></details>`;
  return look === "spec" ? html`<div class="spec" data-group="${group}">${plain}</div>` : plain;
}

/** The page's script sorts and filters. With no script, every item shows and no filter does. */
function filterOf({ noun, groups, content }: NodeOf<"filter">): Markup {
  const chips = [...groupBy(groups, (name) => name)].map(
    ([name, { length }]) =>
      html`<button type="button" aria-pressed="false" value="${name}">${name}${totalOf(length)}</button>`,
  );
  return html`<div class="card filterable" role="group" aria-label="${noun}">
<div class="filters" hidden><input type="search" placeholder="Filter ${noun}" aria-label="Filter ${noun}">${chips.length > 1 && chips}<output></output></div>
${draw(content)}<p class="no-match" hidden>No ${noun} match.</p></div>`;
}
