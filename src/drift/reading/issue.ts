import { groupBy } from "../../system/collections.ts";
import { blank } from "../../text/lines.ts";
import type { Reference } from "../reference.ts";
import { toolBefore } from "../tools.ts";
import { hasFileExtension, isCompound, symbol } from "./code.ts";

// People paste into issues whatever they have, often with broken Markdown, so this reads loosely.
// A name that means nothing here is harmless: it never resolved, and so is no finding.

const FENCE = /^[ \t>]*(`{3,}|~{3,})[^`\n]*\n([\s\S]*?)(?:\1|(?![\s\S]))/gm;
const CODE_LINE = /^(?: {4}|\t|\s*(?:>>>|\$|at|E {2,}) |.*File "[^"\n]+", line \d|\S+:\d+: in |\S+ in [\w<>]+\().*/gm;
const CODE_SPAN = /(?<![`\\])(`+)(?!`)([\s\S]*?[^`])\1(?!`)|<code>([^<]+)<\/code>/g;
const URL = /https?:\/\/[^\s)>\]"'`]+/g;
const PERMALINK = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/(?:blob|blame|tree|raw)\/[^/]+\/([^?#]+)/;
const DOTTED = /(?<![\p{L}\p{N}_$])[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const PATH = /[\p{L}\p{N}\p{M}_.@/+-]+/gu;
const INSTALLED = /(?:site|dist)-packages\/|node_modules\/((?:@[^/]+\/)?[^/]+)\/|\/(?:gems|pkg\/mod)\//g;
const ERROR_MESSAGE = /(?:\w(?:Error|Exception|Warning)|\b[Ee]rror|\bpanic|\bfatal):[ \t]+(.{12,400})/g;
const QUOTED = /"([^"\n]{12,400})"|“([^”\n]{12,400})”/g;
const FLAG = /(?<![\w-])--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?![\w-])/g;
const LONGEST_NAME = 64;
const LONGEST_PATH = 400;
const FEWEST_MESSAGE_WORDS = 4;

/** The text without its code, for what only prose can say. */
export function proseOf(text: string): string {
  return text.replace(FENCE, blank).replace(CODE_SPAN, blank);
}

/** What an issue names, once each. `slug` is its repository, when known: links into others are left out. */
export function readIssue(source: string, slug: string | null): Reference[] {
  const whole = source.replace(/\r\n?/g, "\n").replace(/<!--[\s\S]*?-->/g, " ");
  const text = whole.replace(URL, " ");
  const prose = text.replace(FENCE, "\n");
  const spans = prose
    .split("\n")
    .flatMap((line) => [...line.matchAll(CODE_SPAN)].map((span) => (span[2] ?? span[3] ?? "").trim()));
  const pasted = [...[...text.matchAll(FENCE)].map((match) => match[2] ?? ""), ...(prose.match(CODE_LINE) ?? [])].join(
    "\n",
  );
  const references = [
    ...readNames(spans.join("\n"), "prose", () => true),
    ...readNames(prose, "prose", (name, next) => isCompound(name) || /^_+[^_]/.test(name) || next === "("),
    ...readNames(pasted, "example", () => true),
    ...readPaths(text),
    ...(whole.match(URL) ?? []).flatMap((url) => readPermalink(url, slug)),
    ...readFlags([...spans, pasted].join("\n")),
    ...readPlainFlags(prose),
    ...readSubcommands([...spans, pasted].join("\n")),
    ...readMessages(text, spans),
  ];
  return [...groupBy(references, ({ kind, text }) => `${kind} ${text}`).values()].map(([first]) => first as Reference);
}

function readNames(
  text: string,
  setting: "prose" | "example",
  isName: (name: string, next: string) => boolean,
): Reference[] {
  const references: Reference[] = [];
  for (const { 0: dotted, index } of text.matchAll(DOTTED)) {
    const parts = dotted.split(/\.|::|#/);
    for (const [position, name] of parts.entries()) {
      const owner = parts[position - 1] ?? "";
      const isMember = /^_?[A-Z]\w*[a-z]/.test(owner) && !hasFileExtension(`${owner}.${name}`);
      const next = position === parts.length - 1 ? (text[index + dotted.length] ?? "") : ".";
      if (name.length > LONGEST_NAME || !(isMember || isName(name, next))) continue;
      references.push(symbol(name, setting));
      if (isMember) references.push(symbol(`${owner}.${name}`, setting));
    }
  }
  return references;
}

function readPaths(text: string): Reference[] {
  return (text.replace(/\\+/g, "/").match(PATH) ?? []).flatMap((word): Reference[] => {
    const written = word.replace(/\.+$/, "");
    if (written.length > LONGEST_PATH || !(hasFileExtension(written) || /\w\/\w.*(?:\.\w+|\/)$/.test(written)))
      return [];
    const installed = [...written.matchAll(INSTALLED)].at(-1);
    const path = written.slice(installed ? installed.index + installed[0].length : 0).replace(/^\.\//, "");
    // A path that climbs says nothing certain about where it ends.
    if (path.split("/").includes("..")) return [];
    const isExact = !installed && /^[\w.].*\/.*\.\w+$/.test(path);
    return [{ kind: "path", text: path, isExact, ...(installed?.[1] && { module: installed[1] }) }];
  });
}

function readPermalink(url: string, slug: string | null): Reference[] {
  const [, repository = "", path] = PERMALINK.exec(url) ?? [];
  // A fork has the same name under another owner.
  const nameOf = (full: string) => full.split("/")[1]?.toLowerCase();
  if (!path || (slug && nameOf(slug) !== nameOf(repository)) || path.split("/").includes("..")) return [];
  return [{ kind: "path", text: `/${path.replace(/[.,]+$/, "").replaceAll("%20", " ")}` }];
}

function readFlags(code: string): Reference[] {
  return code.split("\n").flatMap((line) => {
    const program = /^[\s$>]*(\w[\w.-]*) /.exec(line)?.[1] ?? null;
    return (line.match(FLAG) ?? []).map((text): Reference => ({ kind: "flag", text, program }));
  });
}

function readSubcommands(code: string): Reference[] {
  const lines = code.matchAll(/^[ \t]*(?:[$>] )?([a-z][\w-]*) ([a-z][a-z0-9-]+)(?= |$)/gm);
  return [...lines].map(([, program = "", text = ""]) => ({ kind: "command", text, program }));
}

function readPlainFlags(prose: string): Reference[] {
  return [...prose.matchAll(FLAG)].map(({ 0: text, index }) => ({
    kind: "flag",
    text,
    program: toolBefore(prose, index),
  }));
}

/** Of each message, the longest run of plain words: the rest may have been filled in when it was raised. */
function readMessages(text: string, spans: string[]): Reference[] {
  const quoted = [...text.matchAll(ERROR_MESSAGE), ...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? "");
  return [...quoted, ...spans].flatMap((message): Reference[] => {
    const runs = message.match(/(?<![^\s`"])[A-Za-z][a-z]*(?:,? [a-z]+)+(?=[.,:;!?]?(?:[\s`"]|$))/g) ?? [];
    const longest = runs.reduce((a, b) => (b.length > a.length ? b : a), "");
    return longest.split(" ").length >= FEWEST_MESSAGE_WORDS ? [{ kind: "message", text: longest }] : [];
  });
}
