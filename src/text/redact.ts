import { escapeRegExp } from "./names.ts";

const MARK = "[redacted]";

const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g,
  /\bgh[pousr]_[A-Za-z0-9]{20,}/g,
  /\bgithub_pat_\w{20,}/g,
  /\bglpat-[\w-]{20,}/g,
  /\bsk-(?:ant-|proj-)[\w-]{16,}/g,
  /\bsk-[A-Za-z0-9]{32,}/g,
  /\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\bAIza[\w-]{35}/g,
  /\bxox[abprs]-[\w-]{10,}/g,
  /\bnpm_[A-Za-z0-9]{36}\b/g,
  /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g,
  /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
  /(?<=\bBearer )[\w.~+/-]{20,}=*/g,
];

const SECRET_NAME = /pass(?:word|wd|phrase)|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credential/i;
const ASSIGNED = new RegExp(
  String.raw`((?:${SECRET_NAME.source})\w{0,20}["']?(?:=|: ?(?=["']?[^\s"']*\d)))(["']?)[^\s"'\x60&;,]{6,}`,
  "gi",
);

/** Shorter values would blot out ordinary words. */
const SHORTEST_SECRET = 4;

/** Replaces credentials of well-known shapes, and the values that are `known` to be secret. */
export function redact(text: string, known: readonly string[] = []): string {
  return [...patternFor(known), ...SECRETS].reduce((result, secret) => result.replace(secret, MARK), text);
}

/** JSON in which every string is redacted. Redacting the finished JSON could cut through its quotes. */
export function redactedJson(value: unknown, indent?: number, known?: readonly string[]): string {
  return JSON.stringify(value, (_key, item) => (typeof item === "string" ? redact(item, known) : item), indent);
}

/** A copy of some JSON data, with every string redacted. */
export function redactData<T>(data: T, known?: readonly string[]): T {
  return JSON.parse(redactedJson(data, 0, known));
}

/**
 * For what a program or a person said, where a key of any shape may be echoed. It also takes out the secrets in our
 * environment and whatever is assigned to a secret's name, and so would garble source code.
 */
export function withoutSecrets(text: string, known: readonly (string | undefined)[] = []): string {
  const own = Object.entries(process.env).flatMap(([name, value = ""]) =>
    (SECRET_NAME.test(name) || /key$/i.test(name)) && value.length >= 8 ? [value] : [],
  );
  const withPasswords = known.flatMap((value = "") => [value, /:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1] ?? ""]);
  return redact(text, [...own, ...withPasswords]).replace(ASSIGNED, `$1$2${MARK}`);
}

/** A value of letters alone counts only as a whole word, which may follow an escape such as `\n`. */
function patternFor(values: readonly string[]): RegExp[] {
  const alternatives = values
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
    .map((value) => (/^[a-z]+$/i.test(value) ? `(?<!(?<!\\\\)[A-Za-z])${value}(?![A-Za-z])` : escapeRegExp(value)));
  return alternatives.length > 0 ? [new RegExp(alternatives.join("|"), "g")] : [];
}
