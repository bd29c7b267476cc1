import { resolve } from "node:path";
import { Git } from "../git/git.ts";
import { asRecord, type DataFile, isRecord, parseJsonFile, parseYamlFile } from "../project/data-file.ts";
import { SignalboxError } from "../system/errors.ts";
import { readNamedFile } from "../system/files.ts";
import { decode } from "../text/decode.ts";
import { findFrontMatter } from "../text/front-matter.ts";
import { outlineOf } from "../text/outline.ts";
import type { Subject } from "./subject.ts";

const REMEDY = "Give the output of `gh issue list --json number,title,body,createdAt`, or one Markdown file.";

/** A file's path, or content that was read from elsewhere, such as standard input. */
export type IssueFile = string | { name: string; content: Uint8Array | string };

export async function readIssueFile(cwd: string, from: IssueFile): Promise<Subject[]> {
  const name = typeof from === "string" ? from : from.name;
  const bytes = typeof from === "string" ? await readNamedFile(resolve(cwd, from)) : Buffer.from(from.content);
  if (!bytes) throw new SignalboxError(`Cannot read ${name}: no such file. ${REMEDY}`);
  const text = decode(bytes);
  if (!text?.trim()) throw new SignalboxError(`${name} is ${text === null ? "not text" : "empty"}. ${REMEDY}`);
  const isJson =
    /\.json$/i.test(name) || (!/\.(?:md|markdown)$/i.test(name) && /^\s*(?:\{|\[\s*(?:[{\]]|$))/.test(text));
  if (!isJson) return [await fromMarkdown(name, text, typeof from === "string" ? cwd : null)];
  const file = await parseJsonFile(name, bytes, REMEDY);
  return Array.isArray(file.value)
    ? file.value.flatMap((item, index) => (isRecord(item) && item.pull_request ? [] : fromJson(file, item, [index])))
    : [fromJson(file, file.value, [])];
}

const textOf = (value: unknown) => (typeof value === "string" ? value : null);

function numberOf(value: unknown): number | null {
  return /^#?[1-9]\d{0,14}$/.test(String(value)) ? Number(String(value).replace("#", "")) : null;
}

/** Takes the REST API's names for the fields too. */
function fromJson(file: DataFile, item: unknown, keys: number[]): Subject {
  if (!isRecord(item)) throw file.errorAt(keys, "expected an issue, which is an object");
  const number = numberOf(item.number);
  if (number === null) throw file.errorAt([...keys, "number"], "this issue has no number");
  // Without the field, an issue would pass as clean unread.
  if (item.body !== null && typeof item.body !== "string")
    throw file.errorAt([...keys, "body"], `issue #${number} has no body text`);
  const state = textOf(item.state)?.toLowerCase() ?? "open";
  const reason = textOf(item.stateReason ?? item.state_reason)
    ?.toLowerCase()
    .replaceAll("_", " ");
  return {
    number,
    title: String(item.title ?? ""),
    body: item.body ?? "",
    createdAt: textOf(item.createdAt ?? item.created_at),
    state: { isOpen: state === "open", closedAt: textOf(item.closedAt ?? item.closed_at), ending: reason || null },
  };
}

/** Dated by its front matter, or else by the commit that added it. */
async function fromMarkdown(name: string, text: string, cwd: string | null): Promise<Subject> {
  const front = findFrontMatter(text);
  const yaml = Buffer.from(front?.language === "yaml" ? front.source : "");
  const { value } = await parseYamlFile(name, yaml, "Correct the front matter.");
  const fields = asRecord(value);
  const body = text.slice(front?.whole.length);
  const added =
    cwd && (await new Git(cwd).ask(["log", "--follow", "--diff-filter=A", "--format=%cI", "-1", "--", name]));
  return {
    number: numberOf(fields.number ?? fields.issue),
    title: textOf(fields.title) ?? outlineOf(body).sections.find(({ level }) => level === 1)?.title ?? name,
    body,
    createdAt: textOf(fields.createdAt ?? fields.created_at ?? fields.created ?? fields.date) ?? (added || null),
    state: { isOpen: true, closedAt: null, ending: null },
  };
}
