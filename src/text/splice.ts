import { decodeExactly, detectEncoding, encode } from "./decode.ts";

/** Replaces the lines from `start` up to `end`, counted from 0. With `start === end` it inserts. */
export interface LineEdit {
  start: number;
  end: number;
  lines: string[];
}

/** Applies an edit in the file's own encoding and line ends. Every other byte stays as it was. */
export function spliceLines(bytes: Buffer, edit: LineEdit): Buffer {
  const encoding = detectEncoding(bytes) ?? "latin1";
  const text = decodeExactly(bytes, encoding);
  const lineEnd = /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
  const lines = text.match(/[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+/g) ?? [];
  const before = lines.slice(0, edit.start).join("");
  const separator = edit.lines.length > 0 && /[^\r\n]$/.test(before) ? lineEnd : "";
  const added = edit.lines.map((line) => line + lineEnd).join("");
  const spelled = encoding === "latin1" ? withEntities(added) : added;
  return encode(before + separator + spelled + lines.slice(edit.end).join(""), encoding);
}

/** Markdown can spell what Latin-1 cannot. */
function withEntities(text: string): string {
  return text.replace(/[\u0100-\u{10ffff}]/gu, (character) => `&#${character.codePointAt(0)};`);
}
