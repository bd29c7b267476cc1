import { unique } from "../../system/collections.ts";
import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import { wordsOfName } from "../../text/names.ts";
import type { Region } from "../formats/format.ts";
import { literalOf } from "../literals.ts";
import type { Mention } from "../reference.ts";
import { isCompound } from "./code.ts";

const LITERAL =
  /"([^"\n]{1,80})"|(?<!\w)'([^'\n]{1,80})'(?!\w)|(?<![\w.#/-])(-?\d+(?:[,_]\d{3})*(?:\.\d+)?)(?!\.?\d)|\b(true|false)\b/gi;
const LIST_MARKER = /^[\s>#]*\d+[.)]\s/;
const BARE_DEFAULT = /(?<=\bdefaults?(?: to| is|:) )[a-z][\w./-]*\w(?=[.,;)]?(?: *\||\s*$)|[.,;)] )/gi;
/** The number after one of these says which one is meant, and is no amount. */
const NUMBERED =
  /\b(section|chapter|step|phase|figure|table|line|item|issue|version|rfc|python|node(?:\.js)?|java|ruby|php) $/i;
/** What the reader is told to assign is no claim about the value that the code gives. */
const TELLS_TO_SET = /\b(?:sets?|setting|try|pass) (?:the )?[`*{ ]*$/i;
const TIME_SPAN = /(?<![\w.#/-])\d+(?:\.\d+)? ?(?:s|secs?|seconds?|mins?|minutes?|h|hours?)\b/g;
const SENTENCE_END = /[.!?][*_)]*(?:\s|$)/;
const DEFAULT_LABEL = /^[\W_]*default(?: value)?[*_]*:|\bdefaults to\b|\bdefault(?: value)? is\b/im;
const MOST_LITERALS = 4;

interface Subject {
  text: string;
  name: string;
  owner?: string | undefined;
  offset: number;
}

/** The values that a page gives to names: in their sentence, in their row of a table, or under their heading. */
export function readValues(page: string, regions: Region[], named: Mention[][]): Mention[] {
  const values: Mention[] = [];
  let heading: Subject | undefined;
  let defaultColumn = -1;
  for (const [index, region] of regions.entries()) {
    if (region.kind === "code") continue;
    const subjects = subjectsAmong(page, named[index] ?? []);
    const text = page.slice(region.start, region.end);
    if (region.kind === "heading") heading = subjects[0] ?? titleOf(text, region);
    if (region.kind === "row" && region.level === 0) {
      defaultColumn = region.cells.findIndex(({ start, end }) => /^\W*defaults?\b/i.test(page.slice(start, end)));
    }
    const cell = region.kind === "row" && region.level > 0 ? region.cells[defaultColumn] : undefined;
    const label = heading && region.kind === "prose" ? DEFAULT_LABEL.exec(text) : null;
    if (cell && subjects[0] && subjects[0].offset < cell.start) {
      values.push(...pair(subjects[0], literalsIn(page, region, cell.start, cell.end, []), true));
    } else if (heading && label && !subjects.some(({ offset }) => offset < region.start + label.index)) {
      const start = region.start + label.index;
      const end = start + (page.slice(start, region.end).split(SENTENCE_END, 1)[0] ?? "").length;
      values.push(...pair(heading, literalsIn(page, region, start, end, []), true));
      heading = undefined;
    } else {
      values.push(...inSentences(page, region, subjects));
    }
  }
  return values;
}

function subjectsAmong(page: string, mentions: Mention[]): Subject[] {
  const subjects = mentions.flatMap(({ reference, offset }): Subject[] => {
    const { text } = reference;
    if (reference.kind === "flag") return [{ text, name: text, offset }];
    if (reference.kind !== "symbol" || reference.setting !== "prose" || page[offset + text.length] === "(") return [];
    return /^(?:true|false|null|none)$/i.test(text)
      ? []
      : [{ text, name: reference.name, owner: reference.owner, offset }];
  });
  return subjects.sort((a, b) => a.offset - b.offset);
}

/** A heading that is one plain word. */
function titleOf(text: string, { label, start }: Region): Subject | undefined {
  const at = text.indexOf(label);
  return /^[a-z][\w-]+$/.test(label) && at >= 0 ? { text: label, name: label, offset: start + at } : undefined;
}

/** Pairs each constant with the literals that follow it in its sentence, or that lead up to the first on its line. */
function inSentences(page: string, region: Region, subjects: Subject[]): Mention[] {
  const constants = subjects.filter(({ name }) => isCompound(name) || /^[A-Z]{3,}$|^--/.test(name));
  return constants.flatMap((subject, index) => {
    const { name, offset } = subject;
    const lineStart = Math.max(region.start, page.lastIndexOf("\n", offset) + 1);
    if (TELLS_TO_SET.test(page.slice(Math.max(lineStart, offset - 16), offset))) return [];
    const [line = "", next = ""] = page.slice(offset, region.end).split("\n", 2);
    const runOn = SENTENCE_END.test(line) || !next ? "" : `\n${next.split(SENTENCE_END, 1)[0]}`;
    const end = Math.min(constants[index + 1]?.offset ?? region.end, offset + line.length + runOn.length);
    const start = (constants[index - 1]?.offset ?? -1) >= lineStart ? offset : lineStart;
    const isDefault = /\bdefault/i.test(page.slice(start, end));
    // Beside a setting, a value is most often one that the reader could choose.
    if (/^[a-z-]/.test(name) && !isDefault) return [];
    const amounts = literalsIn(page, region, start, end, constants).filter(
      (literal) => !isNumberOfSomethingElse(page, literal.offset, name),
    );
    return pair(subject, amounts, isDefault);
  });
}

function literalsIn(page: string, region: Region, start: number, end: number, names: Subject[]) {
  const part = page.slice(start, end).replace(LIST_MARKER, blank);
  const written = [LITERAL, BARE_DEFAULT, TIME_SPAN]
    .flatMap((pattern) => matchesIn(part, pattern))
    .map((match) => ({ text: match.slice(1).find(Boolean) ?? match[0], offset: start + match.index }));
  const inCode = region.code.filter(
    ({ text, offset }) =>
      offset >= start &&
      offset < end &&
      (!/["'\s]/.test(text) || (/^\d/.test(text) && literalOf(text) !== null)) &&
      !names.some((name) => name.offset === offset),
  );
  return [...written, ...inCode];
}

function pair({ offset, ...subject }: Subject, found: { text: string }[], isDefault: boolean): Mention[] {
  const literals = unique(found.map(({ text }) => text));
  return literals
    .slice(0, MOST_LITERALS)
    .map((literal) => ({ reference: { kind: "value", ...subject, literal, literals, isDefault }, offset }));
}

/** "See section 3" gives no value, though "`API_VERSION` is version 3" does. */
function isNumberOfSomethingElse(page: string, offset: number, constant: string): boolean {
  const label = NUMBERED.exec(page.slice(Math.max(0, offset - 12), offset))?.[1]?.toLowerCase();
  return label !== undefined && !wordsOfName(constant).some((word) => label.startsWith(word));
}
