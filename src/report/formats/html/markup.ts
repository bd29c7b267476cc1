import { printable } from "../../../text/terminal.ts";

/** HTML of our own. Any other value that goes into a page is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Piece = Markup | string | number | false | null | undefined | Piece[];

/** Values may stand between tags, or in an attribute with double quotes. */
export function html(strings: TemplateStringsArray, ...values: Piece[]): Markup {
  return new Markup(strings.map((piece, index) => piece + sourceOf(values[index])).join(""));
}

function sourceOf(content: Piece): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === false || content === null || content === undefined) return "";
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
