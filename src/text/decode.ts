import { isUtf8 } from "node:buffer";

export type Encoding = "utf8" | "utf8-bom" | "utf16le" | "utf16be" | "utf16le-bom" | "utf16be-bom" | "latin1";

const SNIFFED_BYTES = 8000;

/** Tells how the bytes spell text, or null for a binary file. */
export function detectEncoding(bytes: Buffer): Encoding | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le-bom";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be-bom";
  if (bytes.subarray(0, SNIFFED_BYTES).includes(0)) return detectUnmarkedUtf16(bytes.subarray(0, SNIFFED_BYTES));
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf8-bom";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

/** Mostly-ASCII UTF-16 has a zero in every second byte, which no other text and few binaries have. */
function detectUnmarkedUtf16(head: Buffer): Encoding | null {
  let even = 0;
  let odd = 0;
  for (let i = 0; i + 1 < head.length; i += 2) {
    if (head[i] === 0 && head[i + 1] === 0) return null;
    if (head[i] === 0) even++;
    if (head[i + 1] === 0) odd++;
  }
  const most = head.length * 0.4;
  if (odd > most) return "utf16le";
  return even > most ? "utf16be" : null;
}

/** The text exactly as saved, less its byte order mark. `encode` gives the same bytes back. */
export function decodeExactly(bytes: Buffer, encoding: Encoding): string {
  if (encoding === "latin1" || encoding === "utf8") return bytes.toString(encoding);
  if (encoding === "utf8-bom") return bytes.toString("utf8", 3);
  const units = Buffer.from(bytes.subarray(encoding.endsWith("-bom") ? 2 : 0, bytes.length & ~1));
  return (encoding.startsWith("utf16be") ? units.swap16() : units).toString("utf16le");
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "latin1") return Buffer.from(text, "latin1");
  const marked = encoding.endsWith("-bom") ? `\ufeff${text}` : text;
  if (encoding.startsWith("utf8")) return Buffer.from(marked, "utf8");
  const units = Buffer.from(marked, "utf16le");
  return encoding.startsWith("utf16be") ? units.swap16() : units;
}

/** The text with `\n` line ends, whatever saved it. Null for a binary file. */
export function decode(bytes: Buffer): string | null {
  const encoding = detectEncoding(bytes);
  if (!encoding) return null;
  const text = decodeExactly(bytes, encoding);
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}
