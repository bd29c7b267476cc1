import { redact } from "../text/redact.ts";

const MARK = "[redacted]";
const SECRET_NAME = /pass(?:word|wd|phrase)|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credential/i;
const ASSIGNED = new RegExp(
  String.raw`((?:${SECRET_NAME.source})\w{0,20}["']?(?:=|: ?(?=["']?[^\s"']*\d)))(["']?)[^\s"'\x60&;,]{6,}`,
  "gi",
);

/** Redacts what `redact` knows by shape, a value that is assigned to a secret's name, and the given values. */
export function withoutSecrets(text: string, values: readonly string[] = secretsInEnvironment()): string {
  const known = values.toSorted((a, b) => b.length - a.length);
  const rest = known.reduce((result, value) => result.replaceAll(value, MARK), text);
  return redact(rest).replace(ASSIGNED, `$1$2${MARK}`);
}

export function secretsInEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= 8 ? [value] : [],
  );
}

/** The values, and the password of each that is a URL. Very short ones would blot out ordinary words. */
export function secretsAmong(values: readonly (string | undefined)[]): string[] {
  return values
    .flatMap((value = "") => [value, /:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1] ?? ""])
    .filter((value) => value.length >= 4);
}
