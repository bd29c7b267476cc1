import { createHash } from "node:crypto";
import { isMarkdown } from "../../project/file-roles.ts";
import { stripComments } from "../../syntax/comments.ts";
import type { Token } from "../../syntax/tokens.ts";
import { extensionOf } from "../../text/paths.ts";
import type { Sources, Version } from "../sources.ts";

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
  return data === undefined ? fingerprintOf([(await sources.parse(file)).tokens]) : hash(data);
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
