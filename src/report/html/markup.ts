import { printable } from "../../text/terminal.ts";

/** HTML of our own. Any other value that goes into a page is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | Content[];

/** Values may stand between tags, or in an attribute with double quotes. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.map((piece, index) => piece + sourceOf(values[index])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Text as itself, except that what it puts between backticks is set as code. */
export function prose(text: string): Content {
  return text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((piece, index) => (index % 2 === 1 ? code(piece) : piece));
}

export function code(text: string): Markup {
  return html`<code>${text}</code>`;
}

/** Only a web address becomes a link. */
export function link(url: string | null, label: Content): Content {
  return url && /^https?:\/\//.test(url) ? html`<a href="${url}" rel="noreferrer">${label}</a>` : label;
}
