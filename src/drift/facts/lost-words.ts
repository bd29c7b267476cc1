import { decode } from "../../text/decode.ts";
import { Tally } from "./tally.ts";
import { NOTICE, productCode } from "./uses.ts";
import { forEachWord, hashOf } from "./words.ts";

/** Listed as lost by a change that adds a notice of deprecation. No file can spell it. */
export const NOTICE_ADDED = "<notice>";

const NEWLINE = 10;
const ANCHOR_BYTES = 40;
const BLOCK_BYTES = 2048;
const LEAST_REACH = 2000;
const COMMENT_LINE = /^[ \t]*(?:\/\/|\/?\*(?:[ *\n/]|$)|# |#$|-- ).*/gm;
const OPENS_BLOCK = /^[ \t]*(?:\/\*|"""|=begin|<!--)[^\n]*\n$/;

const tally = new Tally();

/**
 * The words that a file's code has fewer of after a change, which every loss of a name or a value brings about. A whole
 * history passes through here, so only the lines that differ are read.
 */
export function lostWords(path: string, before: Buffer, after: Buffer): Uint32Array {
  const isPlain = !before.subarray(0, 4).includes(0) && !after.subarray(0, 4).includes(0);
  const { removed, added } = isPlain ? differingLines(before, after) : { removed: [], added: [] };
  // Code that a block comment was put around has lost no line.
  const readsWhole = !isPlain || added.some((lines) => lines.length < 80 && OPENS_BLOCK.test(lines));
  const code = (lines: string[], bytes: Buffer) =>
    readsWhole ? productCode(path, decode(bytes) ?? "") : lines.join("\n").replace(COMMENT_LINE, "");

  forEachWord(code(removed, before), tally.add);
  if (!tally.isEmpty) forEachWord(code(added, after), tally.subtract);
  if (added.some((lines) => lines.search(NOTICE) >= 0)) tally.add(hashOf(NOTICE_ADDED) | 0);
  return tally.take();
}

/**
 * Runs of whole lines, outside which the two are equal. They need not be the shortest: a line that is listed on both
 * sides cancels out.
 */
function differingLines(before: Buffer, after: Buffer): { removed: string[]; added: string[] } {
  const [removed, added]: [string[], string[]] = [[], []];
  const [oldView, newView] = [viewOf(before), viewOf(after)];
  let [old, now] = [0, 0];
  while (true) {
    const room = Math.min(before.length - old, after.length - now);
    let same = 0;
    const isBlockSame = (at: number) =>
      before.compare(after, now + at, now + at + BLOCK_BYTES, old + at, old + at + BLOCK_BYTES) === 0;
    while (same + BLOCK_BYTES <= room && isBlockSame(same)) same += BLOCK_BYTES;
    while (same + 4 <= room && oldView.getInt32(old + same) === newView.getInt32(now + same)) same += 4;
    while (same < room && before[old + same] === after[now + same]) same++;
    if (old + same === before.length && now + same === after.length) return { removed, added };
    while (same > 0 && before[old + same - 1] !== NEWLINE) same--;
    [old, now] = [old + same, now + same];

    const [oldEnd, newEnd] = nextCommonLine(before, old, after, now);
    removed.push(before.toString("utf8", old, oldEnd));
    added.push(after.toString("utf8", now, newEnd));
    [old, now] = [oldEnd, newEnd];
  }
}

const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Where both go on alike, past at least one line of `before`. It tries ever farther lines, and ends at the ends.
 * It looks only as far ahead in `after` as is in proportion: a large file repeats its lines, and a match far away would
 * have all that lies between read as changed.
 */
function nextCommonLine(before: Buffer, old: number, after: Buffer, now: number): [number, number] {
  for (let distance = 0; ; distance = distance * 1.5 + 30) {
    const end = before.indexOf(NEWLINE, old + Math.floor(distance));
    if (end < 0 || end + ANCHOR_BYTES > before.length) return [before.length, after.length];
    const near = after.subarray(0, now + LEAST_REACH + 4 * distance);
    const found = near.indexOf(before.subarray(end, end + ANCHOR_BYTES), Math.max(0, now - 1));
    if (found >= 0) return [end + 1, found + 1];
  }
}
