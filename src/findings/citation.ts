import type { CommitFiles } from "../git/commit-files.ts";
import { partitionPoint } from "../text/lines.ts";
import { joinInside } from "../text/paths.ts";

/** Where a model says that something stands. */
export interface Citation {
  file: string;
  /** Null for a claim that something is absent, which quotes the requirement. */
  line: number | null;
  quote: string;
}

/** Where the quote really stands. */
export interface Place {
  file: string;
  /** The first and last line, in the version that `side` names. Null for a requirement. */
  line: number | null;
  end_line: number | null;
  side: "head" | "base" | "requirement";
}

export interface Quotable {
  head: CommitFiles;
  /** Lets a claim quote code that was removed. */
  base?: CommitFiles;
  /** The base's name of each renamed file, by its name at the head. */
  oldNames?: ReadonlyMap<string, string>;
  /** The specs and standards that a claim of absence may quote. */
  requirements?: readonly string[];
}

/** Finds the quote in the file and corrects its line. `invented` says why a path or a quote does not exist. */
export async function checkCitation(cited: Citation, sources: Quotable): Promise<Place | { invented: string }> {
  const { head, base, oldNames, requirements = [] } = sources;
  const spellings = pathSpellings(cited.file);
  const existing = spellings.find((path) => head.entries.has(path) || base?.entries.has(path));
  if (!cited.quote.trim()) return { invented: "it quotes nothing" };

  const wanted = existing ?? spellings[0];
  if (cited.line === null && wanted && requirements.some((text) => findQuote(text, cited.quote, null))) {
    return { file: wanted, line: null, end_line: null, side: "requirement" };
  }
  if (!existing) return { invented: `there is no file ${cited.file}` };

  const file = [...(oldNames ?? [])].find(([, old]) => old === existing && !head.entries.has(old))?.[0] ?? existing;
  const now = findQuote((await head.text(file)) ?? "", cited.quote, cited.line);
  if (now) return { file, ...now, side: "head" };
  const before = findQuote((await base?.text(oldNames?.get(file) ?? file)) ?? "", cited.quote, cited.line);
  return before ? { file, ...before, side: "base" } : { invented: `its quote is not in ${file}` };
}

/** Models copy a path from a diff's header, or from their tools, which show it inside the checkout. */
export function pathSpellings(written: string): string[] {
  const path = written.trim().replaceAll("\\", "/");
  const inCheckout = /^(?:\w:)?\/.*?\/tree\/(.+)/.exec(path)?.[1];
  if (!inCheckout && /^(?:\w:)?\//.test(path)) return [];
  const relative = inCheckout ?? path;
  const spellings = [relative, relative.replace(/^[ab]\//, ""), relative.normalize("NFC"), relative.normalize("NFD")];
  return spellings.flatMap((spelling) => joinInside("", spelling) || []);
}

const GAP = /\.{3}|…|\[redacted\]/;
const LONGEST_GAP = 4000;
const SHORTEST_PIECE = 6;

/** The lines of the occurrence nearest to `near`. White space never matters, and `...` may stand for a part left out. */
export function findQuote(text: string, quote: string, near: number | null): { line: number; end_line: number } | null {
  const lines = text.split("\n").map(squeeze);
  const squeezed = lines.join("");
  const lineAt = lineOfOffset(lines);
  for (const pieces of readingsOf(quote)) {
    const found = [...spansOf(squeezed, pieces)].map(([start, end]) => ({
      line: lineAt(start),
      end_line: lineAt(end - 1),
    }));
    const distance = ({ line, end_line }: (typeof found)[number]) =>
      Math.max(line - (near ?? 0), (near ?? 0) - end_line, 0);
    const [nearest] = found.sort((a, b) => distance(a) - distance(b));
    if (nearest) return nearest;
  }
  return null;
}

export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function lineOfOffset(lines: string[]): (offset: number) => number {
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length);
  return (offset) => partitionPoint(starts, (start) => start <= offset);
}

/** The quote as written, then without what a viewer or a diff puts around code, then in pieces. */
function readingsOf(quote: string): string[][] {
  const unfenced = quote.trim().replace(/^```.*\n([\s\S]*)\n```$|^`([^`]+)`$/, "$1$2");
  const unnumbered = unfenced.replace(/^[ \t]*\d+(?:[:|→\t]| +\|| |$)/gm, "");
  const sides = (text: string) => ["-", "+"].map((other) => diffSide(text, other));
  const wholes = [quote, unfenced, unnumbered, ...sides(unfenced), ...sides(unnumbered)].map(squeeze).filter(Boolean);
  const inPieces = wholes
    .map((whole) => whole.split(GAP).filter(Boolean))
    .filter((pieces) => pieces.some((piece) => piece.length >= SHORTEST_PIECE));
  return [...wholes.map((whole) => [whole]), ...inPieces];
}

function diffSide(text: string, otherMark: string): string {
  const lines = text.split("\n").filter((line) => !line.startsWith(otherMark));
  return lines.map((line) => line.replace(/^[+-]/, "")).join("\n");
}

function* spansOf(text: string, [first = "", ...rest]: string[]): Generator<[start: number, end: number]> {
  for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + 1)) {
    let end = start + first.length;
    for (const piece of rest) {
      const next = text.indexOf(piece, end);
      if (next < 0) return;
      end = next - end > LONGEST_GAP ? Number.POSITIVE_INFINITY : next + piece.length;
      if (end > text.length) break;
    }
    if (end <= text.length) yield [start, end];
  }
}
