import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { isRecord, parseJson } from "../../project/data-file.ts";
import { detectEncoding } from "../../text/decode.ts";

/** Longer lines hold pictures or dumps. Parsing one takes several times its size in memory. */
const LONGEST_LINE = 3_000_000;

/** Each line's object with its number from 1; null for a line that is torn, too long or no JSON object. */
export async function* readJsonLines(path: string): AsyncGenerator<[Record<string, unknown> | null, number]> {
  let pieces: string[] = [];
  let length = 0;
  let number = 0;
  for await (const chunk of textChunks(path)) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf("\n", start);
      const piece = chunk.slice(start, end < 0 ? undefined : end);
      length += piece.length;
      if (length > LONGEST_LINE) pieces = [];
      else pieces.push(piece);
      if (end < 0) break;
      number++;
      const line = pieces.join("");
      if (length > LONGEST_LINE || /\S/.test(line)) yield [parse(line), number];
      [pieces, length, start] = [[], 0, end + 1];
    }
  }
}

/** The whole lines between two offsets of a file that an agent is writing, and the offset after the last of them. */
export function readNewLines(path: string, start: number, size: number) {
  const bytes = Buffer.alloc(size - start);
  const file = openSync(path, "r");
  try {
    readSync(file, bytes, { position: start });
  } finally {
    closeSync(file);
  }
  const length = bytes.lastIndexOf("\n") + 1;
  const lines = new TextDecoder().decode(bytes.subarray(0, length)).split("\n");
  return { lines: lines.filter((line) => /\S/.test(line)).map(parse), end: start + length };
}

/** The file as text that ends with a line end. A shell's redirection on Windows saves UTF-16. */
async function* textChunks(path: string): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of createReadStream(path)) {
    const order = decoder ? undefined : /^utf16(le|be)/.exec(detectEncoding(bytes) ?? "")?.[1];
    decoder ??= new TextDecoder(order ? `utf-16${order}` : "utf-8");
    yield decoder.decode(bytes, { stream: true });
  }
  yield "\n";
}

function parse(line: string): Record<string, unknown> | null {
  const value = parseJson(line);
  return isRecord(value) ? value : null;
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asRecords(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Both agents write content as a string, or as a list of blocks of which some have text. */
export function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  return asRecords(content)
    .map((block) => asText(block.text))
    .filter(Boolean)
    .join("\n");
}
