import { groupBy } from "../../system/collections.ts";
import { type Content, html, type Markup } from "./markup.ts";

export interface Column<Row> {
  title: string;
  cell(row: Row): Content;
  /** What it sorts by, where that is not its text. */
  key?(row: Row): string | number;
  /** It takes the width that the others leave, and a line of its own on a phone. */
  isMain?: boolean;
}

export interface Table<Row> {
  /** What the rows are, in the plural. */
  noun: string;
  rows: Row[];
  columns: Column<Row>[];
  /** Each value becomes a button that filters by it. */
  group(row: Row): string;
}

/** The page's script sorts and filters it. With no script, it shows every row and no filter. */
export function table<Row>({ noun, rows, columns, group }: Table<Row>): Content {
  if (rows.length === 0) return null;
  const headers = columns.map(({ title }) => html`<th scope="col"><button type="button">${title}</button></th>`);
  const cells = (row: Row) =>
    columns.map(({ cell, key, isMain }) => {
      const sortKey = key && html` data-key="${key(row)}"`;
      return html`<td class="${isMain && "main"}"${sortKey}>${cell(row)}</td>`;
    });
  const body = rows.map((row) => html`<tr data-group="${group(row)}">${cells(row)}</tr>\n`);
  return filterable(
    noun,
    rows.map(group),
    html`<table aria-label="${noun}"><thead><tr>${headers}</tr></thead><tbody>${body}</tbody></table>`,
  );
}

/** Puts a search box and a button for each group above `body`, whose items each have a `data-group`. */
export function filterable(noun: string, groups: string[], body: Markup): Markup {
  const chips = [...groupBy(groups, (name) => name)].map(
    ([name, { length }]) =>
      html`<button type="button" aria-pressed="false" value="${name}">${name} <span class="total">${length}</span></button>`,
  );
  return html`<div class="card filterable">
<div class="filters" hidden><input type="search" placeholder="Filter ${noun}" aria-label="Filter ${noun}">${chips.length > 1 && chips}<output></output></div>
${body}<p class="no-match" hidden>No ${noun} match.</p></div>`;
}

/** A row's main text, which opens on more where there is any. */
export function expandable(summary: Content, more: Content): Content {
  return more ? html`<details><summary>${summary}</summary><div class="more">${more}</div></details>` : summary;
}
