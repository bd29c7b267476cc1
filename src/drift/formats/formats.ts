import { extensionOf } from "../../text/paths.ts";
import { asciidoc } from "./asciidoc.ts";
import type { Format } from "./format.ts";
import { markdown, mdx } from "./markdown.ts";
import { rst } from "./rst.ts";

const FORMATS: Format[] = [markdown, mdx, rst, asciidoc];

/** For a text that is in no file, such as an issue or a task. */
export const PLAIN_FORMAT = markdown;

/** Extensions of documents that no format reads. They are counted, so that nobody takes them for checked. */
const UNREAD = /^(?:org|texi|texinfo|textile|pod|rdoc|ipynb|rmd|qmd|tex|typ|wiki|mediawiki|creole|dita|docbook)$/;

export function formatOf(path: string): Format | undefined {
  const extension = extensionOf(path);
  return FORMATS.find(({ extensions }) => extensions.includes(extension));
}

export function isUnreadDoc(path: string): boolean {
  return UNREAD.test(extensionOf(path));
}
