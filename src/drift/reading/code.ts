import { languageOf } from "../../syntax/languages.ts";
import { wordsOfName } from "../../text/names.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Mention, SymbolReference } from "../reference.ts";

export const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
export const DOTTED = `${NAME}(?:(?:\\.|::|#|->)${NAME})*`;
const WHOLE_SYMBOL = new RegExp(
  String.raw`^((?:new|await|class|def|fn|func|function|type|interface) |[@.<&*]|\$\{?|\\?(?:[A-Z]\w*\\)+)?(${DOTTED})(?:[?!]?\(.*|<.*>|\[\]|[?!}]| ?/?>| ?[=:] ?[^:].*)?;?$`,
  "u",
);
const FILE_AND_NAME = new RegExp(String.raw`^([^\s:#]+\.\w+)(::?|#)(?!L\d)(${DOTTED})(?:\(\))?$`, "u");
const POINTER_METHOD = /^(?:\w+\.)?\(\*(\w+)\)\.(\w+)/;
const PATH = /^[\p{L}\p{N}_.@/[(+-][\p{L}\p{N}\p{M}_.@/[\]()+ -]*$/u;
const HYPHENATED = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)+$/;
const OTHER_EXTENSIONS =
  /^(?:mdx?|rst|txt|lock|adoc|dockerfile|csv|tsv|png|jpe?g|svg|gif|pdf|log|example|sample|template|ipynb|jsonl|mod)$/;

export function symbol(
  text: string,
  setting: SymbolReference["setting"] = "prose",
  form?: SymbolReference["form"],
): SymbolReference {
  const parts = /[.:#>]/.test(text) ? text.split(/\.|::|#|->/).filter((part) => part !== "prototype") : [text];
  const owner = parts.at(-2);
  return { kind: "symbol", text, name: parts.at(-1) ?? text, setting, ...(owner && { owner }), ...(form && { form }) };
}

/** Two words or more, as in `parseConfig` and `MAX_SIZE`. Such a name is code wherever it stands. */
export function isCompound(name: string): boolean {
  return /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[^_]_[^_]/.test(name) && wordsOfName(name).length > 1;
}

export function hasFileExtension(text: string): boolean {
  return (extensionOf(text) !== "" && languageOf(text) !== undefined) || OTHER_EXTENSIONS.test(extensionOf(text));
}

/** The path in `src/a.ts:12`, or null where the text is no plain path: a URL, a glob, a placeholder, a home folder. */
export function pathIn(text: string): string | null {
  const path = text.replace(/(?::\d+(?:[-–:,]\d+)*|#L\d+(?:-L?\d+)?)$/, "");
  if (!PATH.test(path) || /\/\/|\.\.\.|^[./]*$|\/ | \/| -/.test(path)) return null;
  if (path.includes(" ")) return hasFileExtension(path) ? path : null;
  // `/review` is a command or a route far more often than a folder.
  if (path.startsWith("/") && !hasFileExtension(path)) return null;
  return path.includes("/") || /^\.?[^.]+(?:\.[^.]+)*\.\w+$|^\.[\w-]+$|^[A-Z]\w+file$/.test(path) ? path : null;
}

/** What a piece of inline code names when it is one name or one path. Empty for anything longer. */
export function readSingle(text: string): Mention[] {
  const [, file, separator = "", member] = FILE_AND_NAME.exec(text) ?? [];
  if (file && member && hasFileExtension(file)) {
    return [
      { reference: { kind: "path", text: file }, offset: 0 },
      { reference: { ...symbol(member), file }, offset: file.length + separator.length },
    ];
  }
  if (/^<[A-Z_]+>$/.test(text)) return [];
  const [method, owner, methodName] = POINTER_METHOD.exec(text) ?? [];
  if (method) return [{ reference: { ...symbol(`${owner}.${methodName}`), text: method }, offset: 0 }];
  const mentions: Mention[] = [];
  const path = pathIn(text);
  if (path) mentions.push({ reference: { kind: "path", text: path }, offset: 0 });
  const [, prefix = "", name] = WHOLE_SYMBOL.exec(text) ?? [];
  if (name && !(path && hasFileExtension(path))) {
    const sigil = name.startsWith("$") && name === name.toUpperCase() ? 1 : 0;
    const form = text[prefix.length + name.length] === "(" ? "call" : undefined;
    mentions.push({ reference: symbol(name.slice(sigil), "prose", form), offset: prefix.length + sigil });
  } else if (HYPHENATED.test(text)) {
    mentions.push({ reference: symbol(text), offset: 0 });
  }
  return mentions;
}
