import { unique } from "../../system/collections.ts";
import { blank } from "../../text/lines.ts";
import { isCompound, type Mention } from "./code.ts";
import { findCodeSpans } from "./prose.ts";

const LITERAL =
  /"([^"\n]{1,80})"|(?<!\w)'([^'\n]{1,80})'(?!\w)|(?<![\w.#/-])(-?\d+(?:[,_]\d{3})*(?:\.\d+)?)(?!\.?\d)|\b(true|false)\b/gi;
const LIST_MARKER = /^[\s>#]*\d+[.)]\s/;
const MOST_LITERALS = 4;

/** Pairs each constant on one line with the literals that follow it, or that lead up to the first. */
export function readValues(line: string, mentions: Mention[]): Mention[] {
  const constants = mentions
    .flatMap(({ reference, offset }) => (reference.kind === "symbol" ? [{ ...reference, offset }] : []))
    .filter(
      ({ name, text, offset }) => (isCompound(name) || /^[A-Z]{3,}$/.test(name)) && line[offset + text.length] !== "(",
    )
    .sort((a, b) => a.offset - b.offset);
  if (constants.length === 0) return [];
  const unnumbered = line.replace(LIST_MARKER, blank);
  const found = [
    ...[...unnumbered.matchAll(LITERAL)].map((match) => ({
      text: match.slice(1).find(Boolean) ?? "",
      offset: match.index,
    })),
    ...findCodeSpans(line).filter(
      ({ text, offset }) => !/["'\s]/.test(text) && !constants.some((one) => one.offset === offset),
    ),
  ];
  return constants.flatMap(({ name, owner, text, offset }, index) => {
    const [from, to] = [index === 0 ? 0 : offset, constants[index + 1]?.offset ?? line.length];
    const literals = unique(found.filter((one) => one.offset >= from && one.offset < to).map((one) => one.text));
    return literals.slice(0, MOST_LITERALS).map((literal) => ({
      reference: { kind: "value", text, name, owner, literal, literals } as const,
      offset,
    }));
  });
}
