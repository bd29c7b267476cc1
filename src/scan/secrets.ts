import { languageOf } from "../syntax/languages.ts";

/* `redact` knows credentials by their shape. A password has none, so here one is known by where it stands. */

const PASSWORD_NAME = "pass(?:word|wd|phrase)|[_.-]pass|pwd|secret(?:[_.-]?key)?|credentials?";
const KEY_NAME = "token|(?:api|access|private|auth|signing|encryption|license)[_.-]?key";
const ASSIGNED = `(?:(?<password>${PASSWORD_NAME})|${KEY_NAME})["'\\]]{0,2}(?:: ?&?\\w{1,10})?[ \\t]{0,40}(?:[:=!]==?|=>|[:=])[ \\t]{0,40}`;
const QUOTED = `[bru]?(?<quote>["'\`])(?<value>(?:(?!\\k<quote>).){1,500})\\k<quote>`;
const NAMED_LITERAL = new RegExp(`${ASSIGNED}(?:[^\\n"'\`]{1,60}(?:\\|\\||\\?\\?| or) )?${QUOTED}`, "gi");
const NAMED_WORD = new RegExp(`${ASSIGNED}(?<value>[^\\s"'\`#]{1,500})`, "gi");
const URL_PASSWORD = /:\/\/[^\s/:@]{0,100}:(?<value>[^\s/@]{1,200})@/g;
const ANY_LITERAL = new RegExp(QUOTED, "g");
const ANY_SETTING = /^[^\n:=]{1,100}[:=][ \t]*(?<value>[^\s"'#]+)/gm;
const RANDOM_WORD = /(?<value>[A-Za-z\d+/_=-]{24,})/g;

const CREDENTIAL_WORD = /secret|passw|passphrase|credential|token|\bkeys?\b|api.?key|\bpin\b|hard.?coded/i;
const NAME_ONLY = /^(?:[a-z_ -]*(?:password|secret|token|key)s?|[A-Z_]*(?:PASSWORD|SECRET|TOKEN|KEY))$/;
const PLACEHOLDER = /^(?:\$\{?\w+\}?$|\$[({]|\{\{|<.*>$|%s$|(?:true|false|null|none|read|write|required|string)$)/i;

/** The values that a file assigns to names such as `password` and `api_key`. */
export function secretsInFile(path: string, text: string): string[] {
  const patterns = [NAMED_LITERAL, URL_PASSWORD, ...(hasBareValues(path) ? [NAMED_WORD] : [])];
  return patterns
    .flatMap((pattern) =>
      [...text.matchAll(pattern)].flatMap(({ groups: { password, value = "" } = {} }) =>
        // A lexer's token and a cache's key are plain words.
        password || pattern === URL_PASSWORD || /\d|.{16}/.test(value) ? [value] : [],
      ),
    )
    .filter(isValue);
}

/** In code that a security finding says holds a credential, any literal may be it. */
export function secretsInCitation(finding: { type: string; file: string; claim: string }, code: string): string[] {
  const valuesOf = (pattern: RegExp) => [...code.matchAll(pattern)].map(({ groups }) => groups?.value ?? "");
  const random = valuesOf(RANDOM_WORD).filter((word) => (word.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4);
  if (finding.type !== "security" || !CREDENTIAL_WORD.test(finding.claim)) return random;
  const settings = hasBareValues(finding.file) ? valuesOf(ANY_SETTING) : [];
  return [...random, ...valuesOf(ANY_LITERAL), ...settings].filter(isValue);
}

function isValue(text: string): boolean {
  return !NAME_ONLY.test(text) && !PLACEHOLDER.test(text);
}

function hasBareValues(path: string): boolean {
  const language = languageOf(path);
  return !language?.isCode || language.grammar === "bash";
}
