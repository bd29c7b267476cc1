import type { z } from "zod";
import { attempt, SignalboxError } from "../system/errors.ts";
import { decode } from "../text/decode.ts";
import { lineFinder } from "../text/lines.ts";

export type KeyPath = readonly (string | number)[];

/** A parsed JSON or YAML file that can say on which line a value stands. */
export interface DataFile {
  value: unknown;
  /** An error of the form `file:line: problem`, at the value or the nearest parent that exists. */
  errorAt(keys: KeyPath, problem: string): SignalboxError;
}

/** The value as the schema reads it. Else an error at the first mistake, which `describe` puts in words. */
export function requireValid<T>(
  file: DataFile,
  schema: z.ZodType<T>,
  describe: (key: string, message: string) => string,
): T {
  const { data, error } = schema.safeParse(file.value ?? {});
  const [issue] = error?.issues ?? [];
  if (issue) throw file.errorAt(issue.path as KeyPath, describe(issue.path.join("."), issue.message));
  return data as T;
}

function textOf(path: string, bytes: Buffer, remedy: string): string {
  const text = decode(bytes);
  if (text === null) throw new SignalboxError(`${path}:1: this is not a text file. ${remedy}`);
  return text;
}

function dataFile(
  path: string,
  text: string,
  remedy: string,
  value: unknown,
  offsetOf: (keys: KeyPath) => number | undefined,
): DataFile {
  return {
    value,
    errorAt(keys, problem) {
      let offset: number | undefined;
      for (let length = keys.length; length > 0 && offset === undefined; length--) {
        offset = offsetOf(keys.slice(0, length));
      }
      return new SignalboxError(`${path}:${lineFinder(text)(offset ?? 0)}: ${problem}. ${remedy}`);
    },
  };
}

const CONFLICT_MARKER = /^<{7} /m;

function syntaxError(path: string, text: string, offset: number, cause: string, remedy: string): SignalboxError {
  const conflict = CONFLICT_MARKER.exec(text);
  const line = lineFinder(text)(conflict?.index ?? offset);
  return new SignalboxError(`${path}:${line}: ${conflict ? "unresolved merge conflict" : cause}. ${remedy}`);
}

/** `remedy` is the sentence that ends every error about this file. */
export async function parseJsonFile(path: string, bytes: Buffer, remedy: string): Promise<DataFile> {
  const { findNodeAtLocation, parseTree, printParseErrorCode } = await import("jsonc-parser");
  const text = textOf(path, bytes, remedy);
  try {
    return dataFile(path, text, remedy, JSON.parse(text), (keys) => {
      const tree = parseTree(text);
      return tree && findNodeAtLocation(tree, [...keys])?.offset;
    });
  } catch {
    // JSON.parse gives no position for most mistakes.
    const errors: Parameters<typeof parseTree>[1] = [];
    parseTree(text, errors, { disallowComments: true });
    const [first] = errors;
    const code = first ? printParseErrorCode(first.error) : "InvalidSymbol";
    const cause = text.trim() ? code.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase() : "the file is empty";
    throw syntaxError(path, text, first?.offset ?? 0, `invalid JSON (${cause})`, remedy);
  }
}

export async function parseYamlFile(path: string, bytes: Buffer, remedy: string): Promise<DataFile> {
  const { isNode, parseDocument } = await import("yaml");
  const text = textOf(path, bytes, remedy);
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) throw syntaxError(path, text, error.pos[0], `invalid YAML (${error.message})`, remedy);
  let value: unknown;
  try {
    value = document.toJS();
  } catch {
    // The usual cause is a glob such as *.md, which YAML reads as an alias.
    const cause = "invalid YAML (a value that starts with * needs quotes)";
    throw syntaxError(path, text, Math.max(0, text.search(/(?<=[\s[,])\*/)), cause, remedy);
  }
  return dataFile(path, text, remedy, value, (keys) => {
    const node = document.getIn(keys, true);
    return isNode(node) ? node.range?.[0] : undefined;
  });
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asRecord(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** Undefined for what is not JSON. For text whose faults are nobody's to mend; else use `parseJsonFile`. */
export function parseJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}

/** Null for anything but text that is not blank. */
export function textIn(value: unknown): string | null {
  return typeof value === "string" ? value.trim() || null : null;
}

export const asList = (value: unknown): unknown[] => (value == null ? [] : [value].flat());
