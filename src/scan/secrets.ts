import { languageOf } from "../syntax/languages.ts";
import { unique } from "../system/collections.ts";
import { escapeRegExp } from "../text/names.ts";
import { redact } from "../text/redact.ts";

/* `redact` knows credentials by their shape. A password has none, so here one is known by where it stands. */

const MARK = "[redacted]";
const SHORTEST_SECRET = 4;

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
  return patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ groups: { password, value = "" } = {} }) =>
      // A lexer's token and a cache's key are plain words.
      password || pattern === URL_PASSWORD || /\d|.{16}/.test(value) ? [value] : [],
    ),
  );
}

/** In code that a security finding says holds a credential, any literal may be it. */
export function secretsInCitation(
  finding: { type: string; file: string; description: string },
  code: string,
): string[] {
  const valuesOf = (pattern: RegExp) => [...code.matchAll(pattern)].map(({ groups }) => groups?.value ?? "");
  const random = valuesOf(RANDOM_WORD).filter((word) => (word.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 4);
  if (finding.type !== "security" || !CREDENTIAL_WORD.test(finding.description)) return random;
  return [...random, ...valuesOf(ANY_LITERAL), ...(hasBareValues(finding.file) ? valuesOf(ANY_SETTING) : [])];
}

function hasBareValues(path: string): boolean {
  const language = languageOf(path);
  return !language?.isCode || language.grammar === "bash";
}

/** Replaces these values, and credentials of well-known shapes, in every string of some JSON data. */
export function withoutSecrets<T>(data: T, secrets: string[]): T {
  const pattern = unique(secrets)
    .filter((value) => value.length >= SHORTEST_SECRET && !NAME_ONLY.test(value) && !PLACEHOLDER.test(value))
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .map((value) => (/^[a-z]+$/i.test(value) ? `(?<![A-Za-z])${value}(?![A-Za-z])` : value))
    .join("|");
  const known = pattern ? new RegExp(pattern, "g") : null;
  const clean = (text: string) => redact(known ? text.replace(known, MARK) : text);
  return JSON.parse(JSON.stringify(data, (_key, item) => (typeof item === "string" ? clean(item) : item)));
}
