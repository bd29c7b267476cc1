import { type Grammar, languageOf } from "../syntax/languages.ts";
import { lineAround, occurrences } from "../text/names.ts";

/** Judges one occurrence by the rest of its line. */
type Looks = (before: string, after: string) => boolean;

const python: Looks = (before, after) =>
  /\b(?:def|class|type) +$/.test(before) ||
  (/(?:^|[:;])\s*(?:self\.|\(?(?:\w+, *)*)$/.test(before) && /^ *(?:,[\w, )]*)?[:=](?!=)/.test(after));

const script: Looks = (before, after) => {
  if (/^\s*import\b/.test(before)) return false;
  if (
    /\b(?:function|class|interface|type|enum|namespace|module|const|let|var|as|get|set|async|static|private|protected|public|readonly|abstract|override)[\s*#]+$/.test(
      before,
    )
  )
    return true;
  if (before.endsWith(".") && !before.endsWith("...")) {
    const isOwn = /\b(?:this|exports)\.$/.test(before) && /^\s*=[^=]/.test(after);
    return isOwn || /^\s*=\s*(?:async|function|class|\(|\w+ =>|$)/.test(after);
  }
  if (/["']$/.test(before)) return /^["']\??\s*:/.test(after);
  return /(?:^|[{}[,;:)]|\.\.\.)\s*[*#]?$/.test(before) && /^[?!]?\s*(?:[:(<=,;}\]]|$)/.test(after);
};

const rust: Looks = (before, after) =>
  /\b(?:fn|struct|enum|union|type|trait|mod|const|static|mut|macro_rules!|for|impl(?:<.*>)?) +(?:\w+::)*$/.test(
    before,
  ) ||
  (/(?:^|[{,\])]|\bpub)\s*$/.test(before) && /^\s*(?::[^:]|[({,=}]|$)/.test(after));

/** Anything but a member of something else, or an import. */
const other: Looks = (before) =>
  before.endsWith(".") ? /\b(?:def|function|fun) [\w.]+$/.test(before) : !/^\s*import\b/.test(before);

const BY_GRAMMAR: Partial<Record<Grammar, Looks>> = {
  python,
  rust,
  javascript: script,
  typescript: script,
  tsx: script,
};

/** False only where the name is plainly just used, which spares parsing the file. */
export function mayDefine(code: string, name: string, grammar: Grammar | null): boolean {
  const looks = (grammar && BY_GRAMMAR[grammar]) ?? other;
  for (const index of occurrences(code, name)) {
    const { before, after } = lineAround(code, index, index + name.length);
    if (looks(before, after)) return true;
  }
  return false;
}

/** Where a library or the language can offer a name that the code spells otherwise. */
export const DERIVES_NAMES = /\.(?:kt|rs|py|go|cs|java)$/;

/** False only where a file plainly cannot offer `name` by spelling `word`, which spares parsing it. */
export function mayOffer(path: string, code: string, name: string, word: string): boolean {
  const language = languageOf(path, code);
  if (!language?.grammar || language.grammar === "bash" || !/[a-z]/.test(word)) return true;
  for (const index of occurrences(code, word)) {
    const { before, after } = lineAround(code, index, index + word.length);
    if (word.startsWith("--") || (/["'`]$|[=:]"$|--(?:\[no-\])?$/.test(before.slice(-7)) && /^["'`, ]/.test(after)))
      return true;
    if (/(?:opt\w*|config|settings|args)\??\.$/i.test(before) && word === name) return true;
  }
  if (word !== name && !DERIVES_NAMES.test(path)) return code.includes("parseArgs");
  // Python has parameters and attributes that look like any other use.
  return language.grammar === "python" || mayDefine(code, word, language.grammar);
}

/** Whether Python code has the word only bare and inside functions, as a local variable or a call. That offers nothing. */
export function isLocalInPython(code: string, word: string): boolean {
  for (const index of occurrences(code, word)) {
    const { before, after } = lineAround(code, index, index + word.length);
    if (before.endsWith(".")) {
      const isSet = /\b(?:self|cls)\.$/.test(before) && /^[^(]*[:=]|^\s*,/.test(after);
      if (isSet || /(?:opt\w*|config|settings|args)\.$/i.test(before)) return false;
    } else if (/["'`:-]$|\b(?:def|class|type) +$/.test(before) || !isInFunctionBody(code, index)) {
      return false;
    }
  }
  return true;
}

/** Goes up by indentation. A string that is indented less makes it say no, which is the safe answer. */
function isInFunctionBody(code: string, offset: number): boolean {
  let least = Number.POSITIVE_INFINITY;
  for (let end = offset + 1; end > 0 && least > 0; ) {
    const start = code.lastIndexOf("\n", end - 1) + 1;
    const line = code.slice(start, Math.max(end, Math.min(start + 200, code.indexOf("\n", start))));
    const indent = line.search(/\S/);
    // The bracket that closes a long signature stands as far left as its `def`.
    if (indent >= 0 && indent < least && line[indent] !== ")") {
      if (/^\s*class /.test(line)) return false;
      if (/^\s*(?:async )?def /.test(line)) return /:[ \t]*\n/.test(code.slice(start, offset));
      least = indent;
    }
    end = start - 1;
  }
  return false;
}
