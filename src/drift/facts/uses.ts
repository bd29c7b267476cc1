import { hasGeneratedHeader, isSavedReport } from "../../project/file-roles.ts";
import { stripComments } from "../../syntax/comments.ts";
import { languageOf } from "../../syntax/languages.ts";
import { blank, partitionPoint } from "../../text/lines.ts";
import type { Fact } from "./facts.ts";
import { forEachWord, HASHES, hashOf } from "./words.ts";

/** What the characters around a word show, with no parsing. A word's uses in a file are the sum of these. */
export const USE = {
  /** It is quoted, a key, a member, in capitals or introduced by a keyword, and so no local variable or stray call. */
  firm: 1,
  /** It is neither a local variable nor only ever after a dot, so the file may offer it. */
  unqualified: 2,
  /** Something is assigned to it. */
  assigned: 4,
  /** A notice of deprecation stands within a few lines. */
  nearNotice: 8,
} as const;

export const NOTICE = /[Dd]eprecat|DEPRECAT|\bObsolete\b/g;

/** Listed as used by a file whose header says that a program wrote it. */
export const GENERATED = "<generated>";

const USE_BITS = 15;
const NOTICE_REACH = { before: 400, after: 900 };
const RUST_TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:pub )?mod \w+ \{[\s\S]*?^\}/gm;
const INTRODUCED =
  /(?:function|def|fn|fun|func|class|struct|enum|interface|trait|type|export const|export let|export var|declare const|^const|^var) $/m;
/** In other languages the same keywords declare a property too. */
const DECLARES_LOCALS = /\.(?:[cm]?[jt]sx?|rs)$/;
const DECLARED = /(?:let|const|var|val|for|mut) $/;

/** The text with comments and inline tests blanked. Empty for a file in no known language, and for a saved report. */
export function productCode(path: string, text: string): string {
  const language = languageOf(path, text);
  if (!language || isSavedReport(path, text)) return "";
  const code = stripComments(text, language.comments);
  return language.grammar === "rust" ? code.replace(RUST_TEST_MODULE, blank) : code;
}

/** How a file's code, without its comments, uses each word. Read it with `usesIn`. */
export const USES: Fact<Uint32Array> = {
  name: "uses",
  codec: HASHES,
  make(text, path) {
    const code = productCode(path, text);
    const notices = [...text.matchAll(NOTICE)].map(({ index }) => index);
    const uses = new Map<number, number>();
    const declaresLocals = DECLARES_LOCALS.test(path);
    const locals = new Set<number>();
    let next = 0;
    forEachWord(code, (hash, start, end) => {
      const key = hash >>> 4;
      let use = uses.get(key) ?? 0;
      if ((use & 3) !== 3) use |= useAt(code, start, end);
      if (use & USE.assigned && declaresLocals && isDeclared(code, start)) locals.add(key);
      while (next < notices.length && (notices[next] as number) < start - NOTICE_REACH.after) next++;
      if (next < notices.length && (notices[next] as number) < start + NOTICE_REACH.before) use |= USE.nearNotice;
      uses.set(key, use);
    });
    for (const key of locals) {
      const use = uses.get(key) ?? 0;
      if (!(use & USE.firm)) uses.set(key, use & ~USE.unqualified);
    }
    if (hasGeneratedHeader(text)) uses.set(hashOf(GENERATED) >>> 4, USE.firm);
    return Uint32Array.from(uses, ([key, use]) => key * 16 + use).sort();
  },
};

/** The sum of the word's uses, or 0 when the code does not have it. */
export function usesIn(uses: Uint32Array, word: string): number {
  const key = hashOf(word) >>> 4;
  const entry = uses[partitionPoint(uses, (other) => other >>> 4 < key)];
  return entry !== undefined && entry >>> 4 === key ? entry & USE_BITS : 0;
}

const isDeclared = (code: string, start: number) =>
  code[start - 1] === " " && DECLARED.test(code.slice(Math.max(0, start - 6), start));

function useAt(code: string, start: number, end: number): number {
  const [before, after] = [code[start - 1] ?? "\n", code[end] ?? "\n"];
  const isAssigned = after === " " ? /^ :?= /.test(code.slice(end, end + 4)) : after === "=" && code[end + 1] !== "=";
  const isMember = before === "." || (before === ">" && code[start - 2] === "-");
  // `process.env.NAME` and `options.name` offer a name by reading it.
  const isRead =
    isMember && /(?:env|opt\w*|config|settings|args)\??\.$/i.test(code.slice(Math.max(0, start - 10), start));
  if (isMember && !isAssigned && !isRead) return USE.firm;
  const lead = before === " " ? code.slice(Math.max(0, start - 14), start) : "";
  const isFirm =
    isMember ||
    start === end ||
    "\"'`:-@".includes(before) ||
    (before === "\n" && isAssigned) ||
    "\"'`:".includes(after) ||
    (lead !== "" && INTRODUCED.test(lead)) ||
    (code.charCodeAt(start) < 91 && code.charCodeAt(end - 1) < 96);
  if (isFirm) return USE.firm | USE.unqualified;
  return USE.unqualified | (isAssigned || isDeclared(code, start) ? USE.assigned : 0);
}
