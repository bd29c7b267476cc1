import { hasGeneratedHeader, roleOf } from "../../project/file-roles.ts";
import { stripComments } from "../../syntax/comments.ts";
import { qualifiedName } from "../../syntax/definitions.ts";
import { languageOf } from "../../syntax/languages.ts";
import { IMPORT_SHAPE, type Token } from "../../syntax/tokens.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { lineFinder } from "../../text/lines.ts";
import { folderOf } from "../../text/paths.ts";
import type { Context } from "../context.ts";
import type { Version } from "../facts/facts.ts";
import { ABSENT, fingerprintFile, fingerprintOf } from "../specs/fingerprint.ts";
import { raise, type Terms, topicOf } from "./terms.ts";

/** What is taken away is what a text may still say, so it weighs more than what is added. */
const WEIGHTS = {
  removed: 1.2,
  added: 1,
  onTheLine: 0.6,
  nearby: 0.35,
  comment: 0.8,
  definition: 0.8,
  file: 0.9,
  folder: 0.4,
};
const NEARBY_LINES = 4;
const LONGEST_LINE = 400;
const MOST_COMMENT_LINES = 30;
const MOST_SAMPLES = 12;
/** In place of a definition's index: the character is part of an import. */
const IMPORTED = -2;

/** A file at two times. It is absent at one of them if it was added or deleted. */
export interface Versions {
  before: Version | null;
  after: Version | null;
}

/** A definition whose tokens differ between two versions of its file. Members count apart from what holds them. */
export interface CodeChange extends Versions {
  path: string;
  /** Null for the code outside every definition. */
  definition: string | null;
  /** Of its tokens at each time. */
  fingerprints: { before: string; after: string };
  /** The lines that changed, in each version. */
  lines: { before: number[]; after: number[] };
  /** Some of those lines' text, by which the commits that made the change are known. */
  samples: string[];
  terms: [string, number][];
}

interface Side {
  tokens: Map<string | null, Token[]>;
  lines: string[];
  /** The lines that are nothing but comment. */
  comments: Set<string>;
  lineAt(offset: number): number;
}

/** Formatting, comments, imports and inline tests are no change, and nor is anything in a generated file. */
export function changesBetween(context: Context, versions: Versions): Promise<CodeChange[]> {
  const { before, after } = versions;
  return context.facts.keep({ name: "code-changes" }, JSON.stringify([before, after]), async () => {
    const { sources } = context;
    const file = after ?? before;
    if (!file || before?.id === after?.id || hasGeneratedHeader(await sources.text(file.id))) return [];
    const isData = before && after && roleOf(file.path) === "config";
    if (isData && (await fingerprintFile(sources, before)) === (await fingerprintFile(sources, after))) return [];
    const [old, now] = [await readSide(context, before), await readSide(context, after)];
    const reworded = [...commentsOnlyIn(old, now), ...commentsOnlyIn(now, old)].slice(0, MOST_COMMENT_LINES).join(";");
    return unique([...now.tokens.keys(), ...old.tokens.keys()]).flatMap((definition) => {
      const change = compare(old, now, definition, file.path, before && after ? reworded : "");
      return change ? { before, after, path: file.path, definition, ...change } : [];
    });
  });
}

async function readSide({ sources }: Context, file: Version | null): Promise<Side> {
  if (!file) return { tokens: new Map(), lines: [], comments: new Set(), lineAt: () => 1 };
  const [{ tokens, definitions }, code, text] = await Promise.all([
    sources.parse(file),
    sources.code(file),
    sources.text(file.id),
  ]);
  const named = definitions.filter(({ local }) => !local).sort((a, b) => a.start - b.start || b.end - a.end);
  const owners = new Int32Array(text.length + 1).fill(-1);
  for (const [index, { start, end }] of named.entries()) owners.fill(index, start, end);
  for (const { text, start, end } of tokens) if (text === IMPORT_SHAPE) owners.fill(IMPORTED, start, end);
  const counts = ({ kind, start, end }: Token) => {
    const owner = owners[start] ?? IMPORTED;
    if (owner === IMPORTED || !code[start]?.trim()) return false;
    // Outside a function, a shape only counts the members, imports and tests that are compared by themselves.
    return kind !== "shape" || (named[owner]?.kind === "function" && end <= named[owner].end);
  };
  const names = named.map(qualifiedName);
  const lines = text.split("\n").map((line) => line.trim().slice(0, LONGEST_LINE));
  const bare = stripComments(text, languageOf(file.path, text)?.comments ?? "none").split("\n");
  return {
    tokens: groupBy(tokens.filter(counts), ({ start }) => names[owners[start] ?? -1] ?? null),
    lines,
    comments: new Set(lines.filter((_, index) => !bare[index]?.trim())),
    lineAt: lineFinder(text),
  };
}

/** A comment is no change, but one that was reworded along with the code says in prose what the change is about. */
function commentsOnlyIn(side: Side, other: Side): string[] {
  return [...side.comments].filter((line) => !other.comments.has(line));
}

function compare(old: Side, now: Side, definition: string | null, path: string, reworded: string) {
  const [was = [], is = []] = [old.tokens.get(definition), now.tokens.get(definition)];
  const print = (tokens: Token[]) => (tokens.length > 0 ? fingerprintOf([tokens]) : ABSENT);
  const fingerprints = { before: print(was), after: print(is) };
  if (fingerprints.before === fingerprints.after) return null;

  const terms: Terms = new Map();
  const read = (side: Side, own: Token[], other: Token[], weight: number) => {
    const changed = unmatched(own, other);
    const lines = unique(changed.map(({ start }) => side.lineAt(start))).sort((a, b) => a - b);
    for (const { text, kind } of unmatched(own, other, 0)) {
      if (kind === "name" || (kind === "other" && !/^[a-z]+$/.test(text))) raise(terms, text.slice(0, 2000), weight);
    }
    const near = lines.flatMap((line) => side.lines.slice(Math.max(0, line - 1 - NEARBY_LINES), line + 1));
    raise(terms, unique(near).join(";"), WEIGHTS.nearby);
    raise(terms, lines.map((line) => side.lines[line - 1]).join(";"), WEIGHTS.onTheLine);
    return lines;
  };
  const lines = { before: read(old, was, is, WEIGHTS.removed), after: read(now, is, was, WEIGHTS.added) };
  raise(terms, reworded, WEIGHTS.comment);
  // A large change touches many subjects in passing.
  const damping = 1 + Math.log1p(terms.size / 100) / 2;
  for (const [term, weight] of terms) terms.set(term, Math.round((100 * weight) / damping) / 100);
  raise(terms, definition?.replace(".", ", ") ?? "", WEIGHTS.definition);
  raise(terms, topicOf(path), WEIGHTS.file);
  raise(terms, folderOf(path).split("/").at(-1) ?? "", WEIGHTS.folder);

  const onlyIn = (side: Side, numbers: number[], other: Side) => {
    const kept = new Set(other.lines);
    return numbers.flatMap((line) => side.lines[line - 1] ?? []).filter((text) => !kept.has(text));
  };
  const samples = [onlyIn(now, lines.after, old), onlyIn(old, lines.before, now)];
  return { fingerprints, lines, samples: samples.flatMap((some) => some.slice(0, MOST_SAMPLES)), terms: [...terms] };
}

/** The tokens that the other side lacks, each taken with `reach` neighbours on either hand. Linear, unlike a diff. */
function unmatched(own: Token[], other: Token[], reach = 1): Token[] {
  const keyAt = (tokens: Token[], at: number) =>
    reach === 0 ? tokens[at]?.text : `${tokens[at - reach]?.text}\0${tokens[at]?.text}\0${tokens[at + reach]?.text}`;
  const left = new Map<string | undefined, number>();
  for (const at of other.keys()) left.set(keyAt(other, at), (left.get(keyAt(other, at)) ?? 0) + 1);
  for (const at of own.keys()) left.set(keyAt(own, at), (left.get(keyAt(own, at)) ?? 0) - 1);
  const known = new Set([...other.keys()].map((at) => keyAt(other, at)));
  const fresh = own.filter((_, at) => !known.has(keyAt(own, at)));
  // One more of a kind that was there already cannot be told from the others, so it counts only when nothing else does.
  return fresh.length > 0 && reach > 0 ? fresh : own.filter((_, at) => (left.get(keyAt(own, at)) ?? 0) < 0);
}
