import type { Anchor } from "../../project/shadowrepo/specs.ts";
import { type Definition, qualifiedName, type Span } from "../../syntax/definitions.ts";
import { type Token, tokensIn } from "../../syntax/tokens.ts";
import { wordDefinitions } from "../../syntax/words.ts";
import { unique } from "../../system/collections.ts";
import { lineFinder } from "../../text/lines.ts";
import type { Parsed } from "../sources.ts";
import { findPassage } from "./passage.ts";
import { usedDefinitions } from "./uses.ts";

/** A piece of a file that a spec stands on, which can be found again in any version of that file. */
export interface Part {
  /** A definition's qualified name, or the lines as the anchor counts them. */
  name: string;
  /** The anchor does not name it, but what the anchor names uses it. */
  isUsed: boolean;
  /** Empty when this version does not have it. */
  find(parsed: Parsed): Span[];
}

/** `Cart.total` for `Cart::total()` or `async Cart#total`. Other spellings are taken as they are. */
export function symbolName(symbol: string): string {
  const [, dotted] = /^(?:\w+ )*([\w$]+(?:(?:\.|::|#)[\w$]+)*)(?:\(.*\)|[?!])?$/.exec(symbol) ?? [];
  return dotted
    ? dotted
        .split(/\.|::|#/)
        .slice(-2)
        .join(".")
    : symbol;
}

/** The parts that an anchor names in the version it was written for. Empty when it means the whole file. */
export function partsOf(anchor: Anchor, base: Parsed, now: Parsed): Part[] {
  const named = [
    ...anchor.symbols.flatMap((symbol) => symbolParts(symbolName(symbol), base)),
    ...(anchor.lines ? lineParts(anchor.lines, base) : []),
  ];
  const usedIn = (parsed: Parsed) => [
    ...usedDefinitions(
      parsed,
      named.flatMap((part) => part.find(parsed)),
    ),
  ];
  const used = unique([...usedIn(base), ...usedIn(now)]).map((name) => definitionPart(name, true));
  return [...new Map([...used, ...named].map((part) => [part.name, part])).values()].sort(
    (a, b) => Number(a.isUsed) - Number(b.isUsed),
  );
}

/** A named type includes the methods that Go, Rust and C++ define apart from it. */
function definitionPart(name: string, isUsed: boolean): Part {
  const belongs = (one: Definition) => qualifiedName(one) === name || (!isUsed && one.owner === name);
  return { name, isUsed, find: ({ definitions }) => outermost(definitions.filter(belongs)) };
}

function outermost<S extends Span>(spans: S[]): S[] {
  const kept: S[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.end > (kept.at(-1)?.end ?? -1)) kept.push(span);
  }
  return kept;
}

export function symbolParts(symbol: string, base: Parsed): Part[] {
  const bare = /^[\w$.]+$/.test(symbol) ? (symbol.split(".").at(-1) as string) : symbol;
  const exact = base.definitions.filter((one) => qualifiedName(one) === symbol);
  const defined = exact.length > 0 ? exact : base.definitions.filter(({ name }) => name === bare);
  if (defined.length > 0) return unique(defined.map(qualifiedName)).map((name) => definitionPart(name, false));
  const find = ({ text, tokens }: Parsed) =>
    outermost(wordDefinitions(text, bare)).filter((span) => tokensIn(tokens, span).length > 0);
  return find(base).length > 0 ? [{ name: symbol, isUsed: false, find }] : [];
}

/** The definitions that lie wholly on the lines, and the stretches of code between them. */
export function lineParts([first, last]: [number, number], base: Parsed): Part[] {
  const lineAt = lineFinder(base.text);
  const isOnLines = ({ start, end }: Span) => lineAt(start) >= first && lineAt(end - 1) <= last;
  const touchesLines = ({ start, end }: Span) => lineAt(start) <= last && lineAt(end - 1) >= first;
  const whole = outermost(base.definitions.filter((one) => !one.local && isOnLines(one)));
  const runs: Token[][] = [[]];
  for (const token of base.tokens.filter((one) => one.kind !== "shape" && touchesLines(one))) {
    if (whole.some(({ start, end }) => token.start >= start && token.end <= end)) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  const passages = runs
    .filter((run) => run.some(({ text }) => /\w/.test(text)))
    .map((run) => {
      const passage = { start: (run[0] as Token).start, end: (run.at(-1) as Token).end };
      const [from, to] = [lineAt(passage.start), lineAt(passage.end - 1)];
      return passagePart(from === to ? `line ${from}` : `lines ${from}-${to}`, passage, base);
    });
  return [...unique(whole.map(qualifiedName)).map((name) => definitionPart(name, false)), ...passages];
}

function passagePart(lines: string, passage: Span, base: Parsed): Part {
  const holder = base.definitions.findLast(({ start, end }) => start <= passage.start && passage.end <= end);
  const around = holder && definitionPart(qualifiedName(holder), true);
  const surroundings = (parsed: Parsed) =>
    around ? around.find(parsed).flatMap((span) => tokensIn(parsed.tokens, span)) : parsed.tokens;
  return {
    name: around ? `${around.name} (${lines})` : lines,
    isUsed: false,
    find: (parsed) => [findPassage(passage, surroundings(base), surroundings(parsed)) ?? []].flat(),
  };
}
