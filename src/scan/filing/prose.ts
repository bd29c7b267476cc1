import { codeBlock } from "../../text/markdown.ts";

const FENCED = /^```([\w+#-]*)\n([\s\S]*?)\n```$/gm;

/** An escaped character, a code span, or what could start HTML, an entity, a link or a mention. */
const INLINE =
  /\\[\\`]|(`+)(?!`).*?(?<!`)\1(?!`)|`+|\\?<(?=[A-Za-z/!?])|\\?&(?=#?\w+;)|\](?=[(:[])|(?<![A-Za-z\d])@(?=\w)/g;
const BLOCK_START = /^(\s*(?:(?:[>*+-]|\d+[.)])\s+)*)(#{1,6}(?:\s|$)|~~~|[=-]+\s*$)/;

/**
 * A model's prose with its code spans, code blocks and lists kept, and with no way to add a heading, HTML, a link or a
 * mention, or to open a block that swallows what follows.
 */
export function harmlessMarkdown(text: string): string {
  const parts: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: language, 2: code = "", index } of text.matchAll(FENCED)) {
    parts.push(harmlessLines(text.slice(end, index)), codeBlock(code, language));
    end = index + whole.length;
  }
  return parts.join("") + harmlessLines(text.slice(end));
}

function harmlessLines(text: string): string {
  return text.split("\n").map(harmlessLine).join("\n");
}

function harmlessLine(line: string): string {
  const inline = line.replace(INLINE, (found, fence) => {
    if (fence || /^\\[\\`<&]/.test(found)) return found;
    if (found === "@") return "@\u200b";
    return found === "]" ? "]\\" : found.replace(/./g, "\\$&");
  });
  return inline.replace(BLOCK_START, "$1\\$2").replace(/^regression-of:/, "regression-of\\:");
}
