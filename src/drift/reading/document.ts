import { stripComments } from "../../syntax/comments.ts";
import { languageOf } from "../../syntax/languages.ts";
import { groupBy } from "../../system/collections.ts";
import { blank, lineFinder, partitionPoint } from "../../text/lines.ts";
import type { Reference, SymbolReference } from "../reference.ts";
import { type Block, findBlocks } from "./blocks.ts";
import { type Mention, readExample, readSettings } from "./code.ts";
import { readCommands } from "./commands.ts";
import { claimsToExist, PAST_HEADING } from "./intent.ts";
import { applyPageFacts, readPageFacts } from "./page-facts.ts";
import { readProse, shift, withoutCode } from "./prose.ts";
import { readValues } from "./values.ts";

/** Where a reference's text begins. Both count from 1. */
export interface Placed {
  reference: Reference;
  line: number;
  column: number;
}

const SHELL = /^(?:|sh|bash|zsh|fish|shell|console|shell-session|terminal|text|txt|env|dotenv|powershell)$/;
const CONFIG = /^(?:ya?ml|json[c5]?|toml|ini|properties|docker(?:file)?)$/;
const LANGUAGE_NAMES = /^(?:typescript|javascript|python3?|pycon|rust|golang|ruby|csharp|c\+\+|c#|kotlin)$/;
const COMMENT = /<!--[\s\S]*?-->|\{\/\*[\s\S]*?\*\/\}/g;
const DIRECTIVE = /(?:<!--|\{\/\*)\s*signalbox-ignore(?:-(next-line|start|end|file))?(?![\w-])/g;

const isExample = ({ kind, label }: Block) =>
  kind === "code" && !SHELL.test(label) && (LANGUAGE_NAMES.test(label) || !!languageOf(`example.${label}`)?.isCode);

export interface ReadOptions {
  dialect: "markdown" | "mdx";
  /** Whether to read sections such as "Changelog", which tell of the past. */
  withPast: boolean;
}

/** Everything that a Markdown page presents as existing, in order, once for each place. */
export function readDocument(text: string, { dialect, withPast }: ReadOptions): Placed[] {
  const lines = text.split("\n");
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) as number) + line.length + 1);
  const textOf = ({ start, end }: Block) => text.slice(starts[start], starts[end]);
  const blocks = findBlocks(text, dialect);
  const outsideCode = hideCode(text, blocks, starts);
  const hidden = [...outsideCode.matchAll(COMMENT)].map(({ 0: comment, index }) => [index, index + comment.length]);
  const isIgnored = ignoredLines(outsideCode, blocks, lines);
  const facts = readPageFacts(text, blocks.filter(isExample).map(textOf));
  const lineAt = lineFinder(text);

  const mentions = (withPast ? blocks : withoutPastSections(blocks)).flatMap((block) =>
    shift(readBlock(block, textOf(block), facts.declared), starts[block.start] as number),
  );
  const shown = applyPageFacts(mentions, facts).filter(
    ({ offset }) => !hidden.some(([from = 0, to = 0]) => offset >= from && offset < to),
  );
  const byLine = groupBy(shown, ({ offset }) => lineAt(offset));
  /** Where a paragraph wraps after `line`, the next line as far as the first name on it. */
  const runOn = (line: number) => {
    const block = blocks[partitionPoint(blocks, ({ end }) => end < line)];
    if (block?.kind !== "prose" || block.end <= line) return "";
    const names = (byLine.get(line + 1) ?? []).filter(({ reference }) => reference.kind === "symbol");
    return text.slice(starts[line], Math.min(starts[line + 1] as number, ...names.map(({ offset }) => offset)));
  };
  return [...byLine]
    .filter(([line]) => !isIgnored(line))
    .flatMap(([line, onLine]) => {
      const distinct = groupBy(onLine, ({ reference, offset }) => `${offset} ${reference.kind} ${reference.text}`);
      const inLine = shift(
        [...distinct.values()].map(([first]) => first as Mention),
        -(starts[line - 1] as number),
      );
      const all = [...inLine, ...readValues(lines[line - 1] as string, inLine, () => runOn(line))].sort(
        (a, b) => a.offset - b.offset,
      );
      return all.map(({ reference, offset }) => ({ reference, line, column: offset + 1 }));
    });
}

function readBlock(block: Block, text: string, declared: Set<string>): Mention[] {
  if (block.kind !== "code") return readProse(text).filter((mention) => claimsToExist(text, mention));
  if (SHELL.test(block.label)) return readCommands(text);
  if (CONFIG.test(block.label)) return readSettings(text);
  if (!isExample(block)) return [];
  const code = stripComments(text, /^(?:py|r(?:b|uby))/.test(block.label) ? "python" : "c");
  const isOwn = ({ name, owner }: SymbolReference) =>
    declared.has(name) || (owner !== null && /^[A-Z]/.test(owner) && declared.has(owner));
  return readExample(code).filter(({ reference }) => reference.kind !== "symbol" || !isOwn(reference));
}

function withoutPastSections(blocks: Block[]): Block[] {
  let pastLevel = Number.POSITIVE_INFINITY;
  return blocks.filter(({ kind, level, label }) => {
    if (kind === "heading" && level <= pastLevel) {
      pastLevel = PAST_HEADING.test(label.replace(/^[^\w[]+|[*_:]+$/g, "")) ? level : Number.POSITIVE_INFINITY;
    }
    return pastLevel === Number.POSITIVE_INFINITY;
  });
}

/** The text with code blocks and inline code blanked, so that a comment shown as an example has no effect. */
function hideCode(text: string, blocks: Block[], starts: number[]): string {
  if (!/<!--|\{\/\*/.test(text)) return "";
  const parts: string[] = [];
  let copied = 0;
  for (const { kind, start, end } of blocks) {
    const [from = 0, to = text.length] = [starts[start], starts[end]];
    parts.push(text.slice(copied, from), (kind === "code" ? blank : withoutCode)(text.slice(from, to)));
    copied = to;
  }
  return parts.join("") + text.slice(copied);
}

/** Which 1-based lines the `signalbox-ignore` comments cover. */
function ignoredLines(text: string, blocks: Block[], lines: string[]): (line: number) => boolean {
  const lineAt = lineFinder(text);
  const ranges: [first: number, last: number][] = [];
  let open: [number, number] | undefined;
  for (const { 1: form, index } of text.matchAll(DIRECTIVE)) {
    const line = lineAt(index);
    const standsAlone = lines[line - 1]?.replace(COMMENT, "").trim() === "";
    if (form === "file") ranges.push([1, lines.length]);
    else if (form === "next-line") ranges.push([line + 1, line + 1]);
    else if (form === "start") {
      open = [line, lines.length];
      ranges.push(open);
    } else if (form === "end") {
      if (open) open[1] = line;
    } else ranges.push([line, standsAlone ? (blocks.find(({ end }) => end > line)?.end ?? line) : line]);
  }
  return (line) => ranges.some(([first, last]) => line >= first && line <= last);
}
