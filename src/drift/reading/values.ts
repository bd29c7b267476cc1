import { unique } from "../../system/collections.ts";
import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import { wordsOfName } from "../../text/names.ts";
import { literalOf } from "../literals.ts";
import { isCompound, type Mention } from "./code.ts";
import { findCodeSpans } from "./prose.ts";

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
const MOST_LITERALS = 4;

/**
 * Pairs each constant on one line with the literals that follow it, or that lead up to the first.
 * `runOn` gives the next line of a wrapped paragraph, where the last constant's sentence may go on.
 */
export function readValues(line: string, mentions: Mention[], runOn: () => string): Mention[] {
  const constants = mentions
    .flatMap(({ reference, offset }) =>
      reference.kind === "symbol" && reference.setting !== "command" ? [{ ...reference, offset }] : [],
    )
    .filter(
      ({ name, text, offset }) => (isCompound(name) || /^[A-Z]{3,}$/.test(name)) && line[offset + text.length] !== "(",
    )
    .sort((a, b) => a.offset - b.offset);
  const last = constants.at(-1);
  if (!last) return [];
  const goesOn = !SENTENCE_END.test(line.slice(last.offset));
  const sentence = goesOn ? `${line} ${runOn().split(SENTENCE_END, 1)[0]}` : line;
  const unnumbered = sentence.replace(LIST_MARKER, blank);
  const found = [
    ...[
      ...matchesIn(unnumbered, LITERAL),
      ...matchesIn(unnumbered, BARE_DEFAULT),
      ...matchesIn(unnumbered, TIME_SPAN),
    ].map((match) => ({
      text: match.slice(1).find(Boolean) ?? match[0],
      offset: match.index,
    })),
    ...findCodeSpans(sentence).filter(
      ({ text, offset }) =>
        (!/["'\s]/.test(text) || (/^\d/.test(text) && literalOf(text) !== null)) &&
        !constants.some((one) => one.offset === offset),
    ),
  ];
  return constants.flatMap(({ name, owner, text, offset }, index) => {
    if (TELLS_TO_SET.test(line.slice(Math.max(0, offset - 16), offset))) return [];
    const [from, to] = [index === 0 ? 0 : offset, constants[index + 1]?.offset ?? sentence.length];
    const near = found.filter((one) => one.offset >= from && one.offset < to);
    const amounts = near.filter((one) => !isNumberOfSomethingElse(sentence, one.offset, name));
    const literals = unique(amounts.map((one) => one.text));
    return literals.slice(0, MOST_LITERALS).map((literal) => ({
      reference: { kind: "value", text, name, owner, literal, literals } as const,
      offset,
    }));
  });
}

/** "See section 3" gives no value, though "`API_VERSION` is version 3" does. */
function isNumberOfSomethingElse(sentence: string, offset: number, constant: string): boolean {
  const label = NUMBERED.exec(sentence.slice(Math.max(0, offset - 12), offset))?.[1]?.toLowerCase();
  return label !== undefined && !wordsOfName(constant).some((word) => label.startsWith(word));
}
