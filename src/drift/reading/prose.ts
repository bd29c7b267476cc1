import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import type { InlineCode, Region } from "../formats/format.ts";
import type { Mention } from "../reference.ts";
import { toolBefore } from "../tools.ts";
import { hasFileExtension, isCompound, pathIn, readSingle, symbol } from "./code.ts";
import { readCommands } from "./commands.ts";
import { calleeAround, readListing } from "./examples.ts";

/** `parseConfig` or `load_data(path)`, but no brand such as macOS, iPhone or GitHub. */
const JOINED_WORDS = /^[a-z]{2,}(?:(?:[A-Z][a-z]+\d*)+|(?:_[a-z0-9]+)+)$/;
/** Prose with none of these holds no reference outside its code. */
const MAY_NAME_SOMETHING = /[/_(@]|--|[a-z][A-Z]| run /;
const RUNS_SCRIPT = /\b(?:npm|pnpm|yarn|bun) run \w(?:[\w:-]*\w)?/g;
/** "`name` in `file.ts`" and "`name` (`file.ts`)". */
const PLACES_IT_IN =
  /^\W{0,2}(?: (?:function|class|method|helper|type|constant))?(?:,? (?:(?:is )?(?:defined|declared|lives) )?(?:in|from) | \()(?::\w+:)?\W{0,3}$/;
const CALLED_A_FOLDER = {
  after: /^\W{1,4}(?:sub-?)?(?:folder|directory|dir)\b/,
  before: /\b(?:folder|directory)\W{1,4}$/,
};

export function shift(mentions: Mention[], by: number): Mention[] {
  for (const mention of mentions) mention.offset += by;
  return mentions;
}

/** The region's text with all that is not plain words blanked. */
export function plainWords(page: string, { start, end, hidden }: Region): string {
  let [text, copied] = ["", start];
  for (const part of hidden.toSorted((a, b) => a.start - b.start)) {
    const [from, to] = [Math.max(copied, part.start), Math.min(end, part.end)];
    if (to <= from) continue;
    text += page.slice(copied, from) + blank(page.slice(from, to));
    copied = to;
  }
  return text + page.slice(copied, end);
}

/** The references in a paragraph, a heading or a table row, with offsets in the page. */
export function readProse(page: string, region: Region): Mention[] {
  const inCode = region.code.flatMap((code) => shift(readInline(page, code), code.offset));
  const words = plainWords(page, region);
  const inWords = MAY_NAME_SOMETHING.test(words) ? [...readPlainWords(words, region), ...readPlainScripts(words)] : [];
  return [...withFiles(page, inCode), ...shift(inWords, region.start)];
}

function readInline(page: string, { text, offset, role }: InlineCode): Mention[] {
  const single = readSingle(text);
  if (role === "symbol") {
    const named = single.find(({ reference }) => reference.kind === "symbol");
    if (named?.reference.kind === "symbol") named.reference.form = "declared";
    if (named) return [named, ...readArguments(text, [named])];
  }
  const around = [
    page.slice(Math.max(0, offset - 16), offset),
    page.slice(offset + text.length, offset + text.length + 20),
  ];
  const isFolder = CALLED_A_FOLDER.before.test(around[0] ?? "") || CALLED_A_FOLDER.after.test(around[1] ?? "");
  if ((isFolder || role === "path") && /^[\w-]+$/.test(text)) {
    return [{ reference: { kind: "path", text, isFolder: true }, offset: 0 }];
  }
  if (single.length > 0 && !/[\s(=:]/.test(text)) return [...single, ...readOwners(single)];
  return [...single, ...readCommands(text), ...readArguments(text, single)];
}

/** In `settings.old_group.size` it may be the group that went. */
function readOwners(mentions: Mention[]): Mention[] {
  const whole = mentions.find(({ reference }) => reference.kind === "symbol" && reference.owner && !reference.file);
  if (!whole || mentions.some(({ reference }) => hasFileExtension(reference.text))) return [];
  const { text } = whole.reference;
  return matchesIn(text, /[a-z_]\w*(?=\.|::)/g)
    .filter(({ 0: part, index }) => isCompound(part) && !/\w/.test(text[index - 1] ?? ""))
    .map(({ 0: part, index }) => ({ reference: symbol(text.slice(0, index + part.length)), offset: whole.offset }));
}

/** The rest of a longer piece of code. A bare name between its parentheses is a parameter of that function. */
function readArguments(text: string, known: Mention[]): Mention[] {
  const endOf = ({ reference, offset }: Mention) => offset + reference.text.length;
  const others = readListing(text).filter((other) => !known.some((whole) => endOf(whole) === endOf(other)));
  for (const { reference, offset } of others) {
    if (reference.kind !== "symbol" || reference.owner || !/^(?:word|key)$/.test(reference.form ?? "")) continue;
    const callee = /^[a-z]/.test(reference.name) ? calleeAround(text, offset) : undefined;
    if (callee) reference.callee = callee;
  }
  return others;
}

function withFiles(text: string, mentions: Mention[]): Mention[] {
  for (const [index, { reference, offset }] of mentions.entries()) {
    if (reference.kind !== "symbol" || reference.file) continue;
    const next = mentions.slice(index + 1, index + 4).find((other) => other.reference.kind === "path");
    if (!next || !hasFileExtension(next.reference.text)) continue;
    const between = text
      .slice(offset + reference.text.length, next.offset)
      .replace(/^\(\)/, "")
      .replace(/\s+/g, " ");
    if (PLACES_IT_IN.test(between)) reference.file = next.reference.text;
  }
  return mentions;
}

function readPlainScripts(text: string): Mention[] {
  return matchesIn(text, RUNS_SCRIPT).flatMap(({ 0: command, index }) => shift(readCommands(command), index));
}

/** Outside inline code, only what cannot be an ordinary word: a file's path, a flag, a call, a name of joined words. */
function readPlainWords(text: string, { kind }: Region): Mention[] {
  const mentions: Mention[] = [];
  for (const { 0: word, index } of matchesIn(text, /[^\s"'*|<>,;[\]]+/g)) {
    if (!/[/_(@]|--|[a-z][A-Z]/.test(word)) continue;
    const core = word
      .replace(/^[(@]+/, "")
      .replace(/(?<!\()[).:!?]+$/, "")
      .replace(/(?<=\(\))[).:!?]+$/, "");
    const offset = index + word.indexOf(core);
    const path = pathIn(core);
    const flag = /^--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?=$|=)/.exec(core)?.[0];
    const [name = "", called] = /^\.?[A-Za-z_][\w.]*(?=$|(\())/.exec(core) ?? [];
    const last = name.slice(name.lastIndexOf(".") + 1);
    // A heading or a first cell that is one such name is about it.
    const isTitle = kind !== "prose" && !/[A-Za-z]/.test(text.slice(0, index));
    if (path && hasFileExtension(path) && (path.includes("/") || word.startsWith("@"))) {
      mentions.push({ reference: { kind: "path", text: path }, offset });
    } else if (flag) {
      mentions.push({ reference: { kind: "flag", text: flag, program: toolBefore(text, offset) }, offset });
    } else if (core.endsWith("()") ? name : /^[A-Z][A-Z0-9_]+$/.test(name) && isCompound(name)) {
      const dot = name.startsWith(".") ? 1 : 0;
      mentions.push({ reference: symbol(name.slice(dot), "prose", called ? "call" : undefined), offset: offset + dot });
    } else if (JOINED_WORDS.test(last) || ((called || kind === "heading" || isTitle) && isCompound(last))) {
      const dot = name.startsWith(".") ? 1 : 0;
      const reference = symbol(
        name.slice(dot),
        isTitle || JOINED_WORDS.test(name) ? "prose" : "example",
        called ? "call" : "word",
      );
      mentions.push({ reference, offset: offset + dot });
    }
  }
  return mentions;
}
