import { matchesIn } from "../../text/matches.ts";
import type { InlineCode, Outline, Region } from "./format.ts";
import type { Line } from "./lines.ts";
import { addCode, addLink, addRegion, hide, isAbsoluteUrl } from "./outline.ts";

// What Sphinx's roles and directives mean, in reStructuredText and in MyST Markdown alike.

const SYMBOL_ROLE =
  /^(?:func|meth|class|attr|data|exc|mod|obj|const|deco|type|member|macro|struct|enum|enumerator|var)$/;
const CODE_ROLE = /^(?:code|literal|samp|command|program|makevar|conf(?:ig|val)?|setting|fixture|hook|any|py|python)?$/;
const OTHER_ROLES = new Map<string, InlineCode["role"]>([
  ["file", "path"],
  ["option", "flag"],
  ["envvar", "env"],
]);

const DEFINES =
  /^(?:auto|doxygen)?(?:module|currentmodule|function|class|exception|(?:class|static)?method|attribute|property|data|decorator|member|macro|type|struct|enum)$/;
const LISTING = /^(?:code|code-block|code-cell|sourcecode|doctest|testcode|testoutput|ipython|prompt|parsed-literal)$/;
const UNSEEN = /^(?:raw|math|graphviz|digraph|mermaid|uml|plot|meta|index|testsetup|testcleanup|productionlist)$/;

/** `c:func` and `py:func` are both `func`. */
const withoutDomain = (name: string) => name.slice(name.lastIndexOf(":") + 1).toLowerCase();

/** The target in `a title <target>`, or else the whole. */
export function targetIn(content: string, offset: number): { text: string; offset: number; isTitled: boolean } {
  const open = content.endsWith(">") ? content.lastIndexOf("<") : -1;
  if (open < 0 || /\S/.test(content.charAt(open - 1))) return { text: content, offset, isTitled: false };
  return { text: content.slice(open + 1, -1), offset: offset + open + 1, isTitled: true };
}

/** `name` is empty for the default role. */
export function readRole(outline: Outline, region: Region, name: string, content: string, at: number): void {
  const role = withoutDomain(name);
  // Both forms say that the target is not to be looked for in this project.
  if (name.startsWith("external") || content.startsWith("!")) return;
  const { text, offset } = targetIn(content, at);
  if (role === "ref" || role === "numref") {
    const target = text.replace(/\s+/g, " ").toLowerCase();
    outline.links.push({ text, offset, target, anchor: null, by: "label" });
  } else if (role === "doc") addLink(outline, text, offset, "document");
  else if (role === "download") addLink(outline, text, offset, "include", "listing");
  else if (SYMBOL_ROLE.test(role)) {
    const name = text.replace(/^~?\.?/, "");
    addCode(region, name, offset + text.length - name.length, "symbol");
  } else if (OTHER_ROLES.has(role)) addCode(region, text, offset, OTHER_ROLES.get(role));
  else if (CODE_ROLE.test(role)) addCode(region, content, at);
}

/** What the lines below a directive are. */
export function bodyOf(directive: string): "listing" | "entries" | "unseen" | "prose" {
  if (LISTING.test(directive)) return "listing";
  if (directive === "toctree" || directive === "autosummary") return "entries";
  return UNSEEN.test(directive) ? "unseen" : "prose";
}

export function listingLanguage(directive: string, argument: string): string {
  if (directive === "doctest" || directive === "ipython") return "pycon";
  return directive === "testcode" ? "python" : (/^[\w+#-]*/.exec(argument)?.[0].toLowerCase() ?? "");
}

/** Whether it made sense of the argument. If not, the argument is words, such as a note's. */
export function readArgument(
  outline: Outline,
  region: Region,
  directive: string,
  text: string,
  offset: number,
): boolean {
  const name = withoutDomain(directive);
  if (name === "include") addLink(outline, text.startsWith("<") ? "" : text, offset, "include");
  else if (/^(?:literalinclude|image|figure)$/.test(name)) addLink(outline, text, offset, "include", "listing");
  else if (name === "envvar") addCode(region, text, offset, "env");
  else if (name === "confval") addCode(region, text, offset);
  else if (name === "option" || name === "cmdoption") {
    for (const flag of matchesIn(text, /(?<![\w-])--?\w[\w-]*/g)) addCode(region, flag[0], offset + flag.index, "flag");
  } else if (DEFINES.test(name)) {
    // A signature in C has its type before the name.
    const defined = matchesIn(text.replace(/(?:[([=]|: ).*/s, ""), /[A-Za-z_](?:[\w.]|::)*/g).at(-1);
    if (defined && defined[0] !== "None") addCode(region, defined[0], offset + defined.index, "symbol");
  } else return false;
  return true;
}

/** A line in the body of a `toctree` or an `autosummary`. */
export function readEntry(outline: Outline, directive: string, line: Line): void {
  if (!line.text || line.text.startsWith(":")) return;
  const region = addRegion(outline, "prose", line);
  hide(region, line.start, line.end);
  if (directive === "autosummary") readRole(outline, region, "obj", line.text, line.offset);
  else {
    const { text, offset } = targetIn(line.text, line.offset);
    if (text !== "self" && !/[*?[]/.test(text) && !isAbsoluteUrl(text)) addLink(outline, text, offset, "document");
  }
}
