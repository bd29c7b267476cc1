import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { decode, decodeExactly, detectEncoding, encode } from "../src/text/decode.ts";
import { markdownCode, markdownText } from "../src/text/markdown.ts";
import { redact, redactedJson } from "../src/text/redact.ts";
import { oneLine } from "../src/text/terminal.ts";

describe("decoding", () => {
  test.each(["utf8", "utf8-bom", "utf16le", "utf16be", "utf16le-bom", "utf16be-bom", "latin1"])("%s", (encoding) => {
    const bytes = encode("café one\r\ntwo\rthree\n", encoding);
    expect(detectEncoding(bytes)).toBe(encoding);
    expect(decode(bytes)).toBe("café one\ntwo\nthree\n");
  });

  test("text survives a round trip in every Unicode encoding", () => {
    const encodings = fc.constantFrom("utf8", "utf8-bom", "utf16le-bom", "utf16be-bom");
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), encodings, (text, encoding) => {
        expect(decodeExactly(encode(text, encoding), encoding)).toBe(text);
      }),
    );
  });

  test("a binary file has no text", () => {
    expect(decode(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]))).toBeNull();
  });
});

describe("outside text stays text", () => {
  const hostile = fc.string({ unit: fc.constantFrom(..."`*_[]()<>|#!&\\ \n\u001b@ab:-") });

  test("in a terminal", () => {
    expect(oneLine("a\n::error::b\u001b[2J")).toBe("a ::error::b\ufffd[2J");
  });

  test("in Markdown", () => {
    const markdown = new MarkdownIt({ html: true });
    fc.assert(
      fc.property(hostile, (text) => {
        expect(markdown.render(`x ${markdownText(text)}`)).toMatch(/^<p>[^<]*<\/p>\n$/);
        expect(markdown.render(markdownCode(`x${text}`))).toMatch(/^<p><code>[^<]*<\/code><\/p>\n$/);
      }),
    );
  });
});

describe("redaction", () => {
  test.each([
    [`token ghp_${"a1".repeat(18)}.`, "token [redacted]."],
    [`sk-ant-${"x".repeat(30)}`, "[redacted]"],
    ["postgres://app:hunter2@db/app", "postgres://app:[redacted]@db/app"],
    ["task-management-for-everyone-in-the-team", "task-management-for-everyone-in-the-team"],
  ])("%s", (text, expected) => {
    expect(redact(text)).toBe(expected);
  });

  test("JSON stays valid when a key is cut off", () => {
    const json = redactedJson({ a: "-----BEGIN RSA PRIVATE KEY-----\nMIIE", b: 1 });
    expect(JSON.parse(json)).toEqual({ a: "[redacted]", b: 1 });
  });
});
