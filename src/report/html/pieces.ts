import { type Content, code, html, type Markup } from "./markup.ts";

export type Tone = "red" | "amber" | "green" | "blue" | "grey";

export function badge(label: Content, tone: Tone = "grey"): Markup {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function commitId(commit: string): Markup {
  return code(commit.slice(0, 7));
}

/** A path that breaks after a slash where it can. */
export function place(text: string): Markup {
  return html`<span class="place">${text.split(/(?<=\/)/).map((piece) => html`${piece}<wbr>`)}</span>`;
}

/** Nothing when `total` is 0. */
export function section(title: string, total: number, body: Content): Content {
  return total > 0 && html`<section><h2>${title} <span class="total">${total}</span></h2>${body}</section>`;
}

export function list(items: Content[]): Markup {
  return html`<ul class="rows">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** A list that is closed at first. Nothing when it is empty. */
export function folded(title: string, items: Content[]): Content {
  const summary = html`<summary>${title} <span class="total">${items.length}</span></summary>`;
  return items.length > 0 && html`<details class="card folded">${summary}${list(items)}</details>`;
}

/** Labelled values, less those that are empty. */
export function facts(values: Record<string, Content>): Content {
  const given = Object.entries(values).filter(([, value]) => value && String(value) !== "");
  const rows = given.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`);
  return rows.length > 0 && html`<dl class="facts">${rows}</dl>`;
}

export function panel(title: string, body: Content): Markup {
  return html`<section class="card panel"><h2>${title}</h2>${body}</section>`;
}

/** Large figures side by side. A tone shows only on a figure that is not 0. */
export function figures(items: [label: string, value: number | string, tone?: Tone][]): Markup {
  const cells = items.map(
    ([label, value, tone]) => html`<div class="card ${value !== 0 && tone}"><dt>${label}</dt><dd>${value}</dd></div>`,
  );
  return html`<dl class="figures">${cells}</dl>`;
}

export function bar(part: number, whole: number, tone: Tone): Markup {
  const percent = whole === 0 ? 0 : Math.round((part * 1000) / whole) / 10;
  return html`<span class="bar ${tone}" aria-hidden="true"><span style="width:${percent}%"></span></span>`;
}

export interface Stage {
  label: string;
  left: number;
  /** What fell away on the way to this stage. */
  lost?: string | false;
}

export function funnel(stages: Stage[]): Markup {
  const whole = stages[0]?.left ?? 0;
  const rows = stages.map(({ label, left, lost }, index) => {
    const filled = bar(left, whole, index === stages.length - 1 ? "blue" : "grey");
    return html`<li><span>${label}</span> ${filled} <b>${left}</b> <small>${lost && `−${lost}`}</small></li>`;
  });
  return panel("Funnel", html`<ol class="funnel">${rows}</ol>`);
}
