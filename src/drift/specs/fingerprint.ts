import { createHash } from "node:crypto";
import { isMarkdown } from "../../project/file-roles.ts";
import { stripComments } from "../../syntax/comments.ts";
import { IMPORT_SHAPE, type Token, tokensIn } from "../../syntax/tokens.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Version } from "../facts/facts.ts";
import type { Sources } from "../sources.ts";

// Fingerprints are stored in accepted.json: a change to how they are made needs a new format version there.

export const ABSENT = "absent";

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** Closing shapes are left off, since those of the enclosing code can fall on the same spot. */
export function fingerprintOf(pieces: Token[][]): string {
  if (pieces.length === 0) return ABSENT;
  const trimmed = pieces.map((tokens) => tokens.slice(0, tokens.findLastIndex(({ kind }) => kind !== "shape") + 1));
  return hash(JSON.stringify(trimmed.map((tokens) => tokens.map(({ text }) => text))));
}

/** Data files are compared by their values, prose by its words, code by its tokens and the rest by its bytes. */
export async function fingerprintFile(sources: Sources, file: Version): Promise<string> {
  const text = await sources.text(file.id);
  if (text === "") return hash(file.id);
  if (isMarkdown(file.path)) return hash(stripComments(text, "markup").replace(/\s+/g, " ").trim());
  const data = await readData(extensionOf(file.path), text);
  return hash(data ?? JSON.stringify(withSortedImports((await sources.parse(file)).tokens)));
}

/** Formatters sort imports, and the names in each. */
function withSortedImports(tokens: Token[]): string[] {
  const imports = tokens.filter(({ text }) => text === IMPORT_SHAPE).map((shape) => tokensIn(tokens, shape));
  const texts = imports.map((statement) => {
    const words = statement.filter(({ kind }) => kind !== "shape").map(({ text }) => text);
    return words.join("\n").replaceAll("\nas\n", " as ").split("\n").sort().join(" ");
  });
  const inImports = new Set(imports.flat());
  return [...texts.sort(), ...tokens.filter((token) => !inImports.has(token)).map(({ text }) => text)];
}

async function readData(extension: string, text: string): Promise<string | undefined> {
  try {
    if (extension === "json") return JSON.stringify(JSON.parse(text));
    if (extension !== "yml" && extension !== "yaml") return undefined;
    const documents = (await import("yaml")).parseAllDocuments(text, { logLevel: "silent" });
    return documents.some(({ errors }) => errors.length > 0) ? undefined : JSON.stringify(documents);
  } catch {
    return undefined;
  }
}
