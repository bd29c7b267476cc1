import { languageOf } from "../../syntax/languages.ts";
import { matchesIn } from "../../text/matches.ts";
import { hasWord, wordsOfName } from "../../text/names.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Reference, SymbolReference } from "../reference.ts";

/** A reference, and the offset of its text in what was read. */
export interface Mention {
  reference: Reference;
  offset: number;
}

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const DOTTED = `${NAME}(?:(?:\\.|::|#|->)${NAME})*`;
const WHOLE_SYMBOL = new RegExp(
  String.raw`^((?:new|await|class|def|fn|func|function|type|interface) |[@.<&*]|\$\{?|\\?(?:[A-Z]\w*\\)+)?(${DOTTED})(?:[?!]?\(.*|<.*>|\[\]|[?!}]| ?/?>| ?[=:] ?[^:].*)?;?$`,
  "u",
);
const FILE_AND_NAME = new RegExp(String.raw`^([^\s:#]+\.\w+)(::?|#)(?!L\d)(${DOTTED})(?:\(\))?$`, "u");
const POINTER_METHOD = /^(?:\w+\.)?\(\*(\w+)\)\.(\w+)/;
const PATH = /^[\p{L}\p{N}_.@/[(+-][\p{L}\p{N}\p{M}_.@/[\]()+ -]*$/u;
const OTHER_EXTENSIONS =
  /^(?:mdx?|rst|txt|lock|csv|tsv|png|jpe?g|svg|gif|pdf|log|example|sample|template|ipynb|jsonl|mod)$/;

export function symbol(text: string, setting: SymbolReference["setting"] = "prose"): SymbolReference {
  const parts = text.split(/\.|::|#|->/).filter((part) => part !== "prototype");
  return {
    kind: "symbol",
    text,
    name: parts.at(-1) as string,
    owner: parts.at(-2) ?? null,
    file: null,
    module: null,
    setting,
  };
}

/** Two words or more, as in `parseConfig` and `MAX_SIZE`. Such a name is code wherever it stands. */
export function isCompound(name: string): boolean {
  return wordsOfName(name).length > 1 && /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[^_]_[^_]/.test(name);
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
    mentions.push({ reference: symbol(name.slice(sigil)), offset: prefix.length + sigil });
  }
  return mentions;
}

const USED_NAME = new RegExp(String.raw`(?<![\p{L}\p{N}_$])(${DOTTED})(?=(?:<[^<>\n]*>)?!?\()`, "gu");
const IMPORTED = /\bimport\s+(?:type\s+)?\{([^}]*)\}|^\s*from\s+\S+\s+import\s+(\([^)]*\)|.*)|^\s*use\s+(.*);/gm;

/** `Client.connect()`, or `client.connect()` in an example that makes a `Client`. */
function showsType(code: string, owner: string | null): boolean {
  if (!owner) return false;
  const type = owner.replace(/^[a-z]/, (letter) => letter.toUpperCase());
  return /^[A-Z]/.test(type) && (type === owner || hasWord(code, `${type}(`));
}

const SETTING = /^[ \t"'-]*(?:ENV )?([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)["']?\s*[:=]/gm;

/** The variables that a compose file, a workflow or a Dockerfile sets. */
export function readSettings(config: string): Mention[] {
  return matchesIn(config, SETTING).map(({ 0: whole, 1: name = "", index }) => ({
    reference: symbol(name, "command"),
    offset: index + whole.lastIndexOf(name),
  }));
}

/** What an example calls or imports. Plain words are left out: any example has those. */
export function readExample(code: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { 0: text, index } of matchesIn(code, USED_NAME)) {
    const reference = symbol(text, "example");
    if (isCompound(reference.name) || showsType(code, reference.owner)) mentions.push({ reference, offset: index });
  }
  for (const { 0: statement, 1: braced, 2: listed, 3: used, index } of matchesIn(code, IMPORTED)) {
    const names = braced ?? listed ?? used ?? "";
    const start = index + statement.lastIndexOf(names);
    for (const { 0: name, index: at } of matchesIn(names, /(?<!\bas )\b\w+\b(?!::)/g)) {
      if (isCompound(name) || /^[A-Z]/.test(name))
        mentions.push({ reference: symbol(name, "example"), offset: start + at });
    }
  }

  return mentions;
}
