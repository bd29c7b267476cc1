import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import { toolBefore } from "../tools.ts";
import { hasFileExtension, isCompound, type Mention, pathIn, readExample, readSingle, symbol } from "./code.ts";
import { readCommands } from "./commands.ts";

export interface CodeSpan {
  text: string;
  offset: number;
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)([\s\S]*?[^`])\1(?!`)|(<code>)([^<]+)<\/code>/g;
const DESTINATION = String.raw`<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+)`;
const LINK = new RegExp(
  String.raw`\]\(\s*(?:${DESTINATION})(?=\s*(?:["'(].*?)?\))|^[ >]*\[(?!\^)[^\]\n]+\]:[ \t]*(?:${DESTINATION})|\b(?:href|src)=["']([^"'\n]+)`,
  "gm",
);
/** The label of a link to another site names something there. */
const OUTSIDE_LINK = /\[[^[\]]*\]\(https?:[^)]*\)/g;
const URL = /\b[a-z][a-z0-9+.-]{1,20}:\/\/[^\s<>)\]]*/gi;
/** `parseConfig` or `load_data(path)`, but no brand such as macOS, iPhone or GitHub. */
const JOINED_WORDS = /^[a-z]{2,}(?:(?:[A-Z][a-z]+\d*)+|(?:_[a-z0-9]+)+)(?=$|\()/;
/** Prose with none of these holds no reference. */
const MAY_NAME_SOMETHING = /[`<[/_(@]|--|[a-z][A-Z]| run |(?:href|src)=/;
const RUNS_SCRIPT = /\b(?:npm|pnpm|yarn|bun) run \w(?:[\w:-]*\w)?/g;
/** "`name` in `file.ts`" and "`name` (`file.ts`)". */
const PLACES_IT_IN =
  /^`*(?: (?:function|class|method|helper|type|constant))?(?:,? (?:(?:is )?(?:defined|declared|lives) )?(?:in|from) | \()\[?`*$/;

export function shift(mentions: Mention[], by: number): Mention[] {
  return mentions.map(({ reference, offset }) => ({ reference, offset: offset + by }));
}

export function findCodeSpans(text: string): CodeSpan[] {
  return matchesIn(text, CODE_SPAN).map(({ 1: ticks, 2: content, 3: tag, 4: tagged, index }) => {
    const raw = content ?? tagged ?? "";
    const offset = index + (ticks ?? tag ?? "").length + raw.length - raw.trimStart().length;
    return { text: raw.trim().replaceAll("\n", " "), offset };
  });
}

/** The text with its inline code blanked. */
export function withoutCode(text: string): string {
  return text.replace(CODE_SPAN, blank);
}

/** The references in a paragraph, a heading or a table row. */
export function readProse(source: string): Mention[] {
  if (!MAY_NAME_SOMETHING.test(source)) return [];
  const text = source.replace(OUTSIDE_LINK, blank);
  const inCode = findCodeSpans(text).flatMap((span) => shift(readSpan(span.text), span.offset));
  const plain = withoutCode(text);
  const words = plain.replace(LINK, blank).replace(URL, blank);
  return [...withFiles(text, inCode), ...readLinks(plain), ...readPlainWords(words), ...readPlainScripts(words)];
}

function readSpan(text: string): Mention[] {
  const single = readSingle(text);
  if (single.length > 0 && !/[\s(]/.test(text)) return single;
  const endOf = ({ reference, offset }: Mention) => offset + reference.text.length;
  const calls = readExample(text).filter((call) => !single.some((whole) => endOf(whole) === endOf(call)));
  return [...single, ...readCommands(text), ...calls];
}

function withFiles(text: string, mentions: Mention[]): Mention[] {
  return mentions.map((mention, index) => {
    const { reference, offset } = mention;
    if (reference.kind !== "symbol" || reference.file) return mention;
    const next = mentions.slice(index + 1, index + 4).find((other) => other.reference.kind === "path");
    if (!next || !hasFileExtension(next.reference.text)) return mention;
    const between = text
      .slice(offset + reference.text.length, next.offset)
      .replace(/^\(\)/, "")
      .replace(/\s+/g, " ");
    return PLACES_IT_IN.test(between) ? { reference: { ...reference, file: next.reference.text }, offset } : mention;
  });
}

function readLinks(text: string): Mention[] {
  return matchesIn(text, LINK).flatMap((match): Mention[] => {
    const written = match.slice(1).find(Boolean) as string;
    if (/^(?:[a-z][a-z0-9+.-]*:|\/\/)|[{}$]/i.test(written)) return [];
    const [, target = "", anchor = ""] = /^([^?#]*)[^#]*#?(.*)$/.exec(written) ?? [];
    if (!target && !anchor) return [];
    const reference = {
      kind: "link",
      text: written,
      target: decoded(target),
      anchor: decoded(anchor) || null,
    } as const;
    return [{ reference, offset: match.index + match[0].lastIndexOf(written) }];
  });
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text.replace(/\\(?=\W|_)/g, ""));
  } catch {
    return text;
  }
}

function readPlainScripts(text: string): Mention[] {
  return matchesIn(text, RUNS_SCRIPT).flatMap(({ 0: command, index }) => shift(readCommands(command), index));
}

/** Outside inline code, only what cannot be an ordinary word: a file's path, a flag, a call, a name of joined words. */
function readPlainWords(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { 0: word, index } of matchesIn(text, /[^\s"'*|<>,;[\]]+/g)) {
    if (!/[/_(@]|--|[a-z][A-Z]/.test(word)) continue;
    const core = word
      .replace(/^[(@]+/, "")
      .replace(/(?<!\()[).:!?]+$/, "")
      .replace(/(?<=\(\))[).:!?]+$/, "");
    const offset = index + word.indexOf(core);
    const path = pathIn(core);
    if (path && hasFileExtension(path) && (path.includes("/") || word.startsWith("@"))) {
      mentions.push({ reference: { kind: "path", text: path }, offset });
    } else if (/^--[a-z][a-z0-9]+(?:-[a-z0-9]+)*$/.test(core)) {
      mentions.push({ reference: { kind: "flag", text: core, program: toolBefore(text, offset) }, offset });
    } else if (/^[A-Za-z_][\w.]*\(\)$/.test(core) || (/^[A-Z][A-Z0-9_]+$/.test(core) && isCompound(core))) {
      mentions.push({ reference: symbol(core.replace("()", "")), offset });
    } else {
      const [name] = JOINED_WORDS.exec(core) ?? [];
      if (name) mentions.push({ reference: symbol(name, "example"), offset });
    }
  }
  return mentions;
}
