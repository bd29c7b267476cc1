import { z } from "zod";
import { CONTEXT_INDEX } from "./folder.ts";

export const HEURISTICS_FOLDER = `${CONTEXT_INDEX}/memory/heuristics`;
export const GLOBAL_SCOPE = "_global";
export const SAFE_NAME = /^[_a-z0-9][_a-z0-9-]{0,63}$/;

/** Weakest first. */
export const CONFIDENCES = ["low", "medium", "high"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

const heuristicEvidenceSchema = z.object({
  source: z.string(),
  path: z.string(),
  date: z.string(),
});
export type HeuristicEvidence = z.infer<typeof heuristicEvidenceSchema>;

export const heuristicSchema = z.object({
  id: z.string(),
  scope: z.string(),
  title: z.string(),
  pattern: z.string(),
  anti_pattern: z.string().nullable(),
  tags: z.array(z.string()),
  signature: z.string().nullable(),
  confidence: z.enum(CONFIDENCES),
  evidence: z.array(heuristicEvidenceSchema),
  contradicted_by: z.array(heuristicEvidenceSchema),
  created: z.string().nullable(),
  updated: z.string().nullable(),
});
export type Heuristic = z.infer<typeof heuristicSchema>;

/** The lines of each key as they were written, in the file's order. Keys that we do not know stay in here. */
export type Fields = Map<string, string[]>;

export interface HeuristicBlock {
  heuristic: Heuristic;
  fields: Fields;
  /** The lines of the block with both of its `---`, from 0; `end` is the first line after it. */
  start: number;
  end: number;
}

const KEY_ORDER = [
  ...["id", "scope", "title", "pattern", "anti-pattern", "tags", "signature", "confidence"],
  ...["evidence", "contradicted-by", "archived", "archived-reason", "created", "updated"],
];

export function scopeFile(scope: string): string {
  return `${HEURISTICS_FOLDER}/${scope}.md`;
}

/**
 * The blocks look like YAML and are not: a value runs from the first colon to the end of its line, and has no quotes.
 * Whatever stands between two `---` and has no id is prose.
 */
export function parseHeuristics(text: string, scope: string): HeuristicBlock[] {
  const lines = text.split("\n");
  const rules = lines.flatMap((line, index) => (line.trim() === "---" ? [index] : []));
  const blocks: HeuristicBlock[] = [];
  for (const [position, start] of rules.entries()) {
    const close = rules[position + 1];
    if (close === undefined) break;
    const fields = fieldsOf(lines.slice(start + 1, close));
    if (scalar(fields, "id")) blocks.push({ heuristic: heuristicOf(fields, scope), fields, start, end: close + 1 });
  }
  return blocks;
}

function fieldsOf(lines: string[]): Fields {
  const fields: Fields = new Map();
  let current: string[] = [];
  fields.set("", current);
  for (const line of lines) {
    const key = /^([A-Za-z][\w-]*)\s*:/.exec(line)?.[1];
    if (key && !fields.has(key)) {
      current = [];
      fields.set(key, current);
    }
    current.push(line);
  }
  return fields;
}

function scalar(fields: Fields, key: string): string | null {
  const line = fields.get(key)?.[0];
  return line?.slice(line.indexOf(":") + 1).trim() || null;
}

function references(fields: Fields, key: string): HeuristicEvidence[] {
  const items: HeuristicEvidence[] = [];
  for (const line of fields.get(key)?.slice(1) ?? []) {
    if (/^\s*-\s/.test(line)) items.push({ source: "", path: "", date: "" });
    const [, name, value = ""] = /^[\s-]*(source|path|date)\s*:(.*)/.exec(line) ?? [];
    const item = items.at(-1);
    if (item && name) item[name as keyof HeuristicEvidence] = value.trim();
  }
  return items;
}

function heuristicOf(fields: Fields, scope: string): Heuristic {
  const confidence = scalar(fields, "confidence")?.toLowerCase();
  return {
    id: scalar(fields, "id") ?? "",
    scope,
    title: scalar(fields, "title") ?? "",
    pattern: scalar(fields, "pattern") ?? "",
    anti_pattern: scalar(fields, "anti-pattern"),
    tags: scalar(fields, "tags")?.match(/[\w-]+/g) ?? [],
    signature: scalar(fields, "signature"),
    confidence: CONFIDENCES.find((level) => level === confidence) ?? "low",
    evidence: references(fields, "evidence"),
    contradicted_by: references(fields, "contradicted-by"),
    created: scalar(fields, "created"),
    updated: scalar(fields, "updated"),
  };
}

/** Sets each key in its place, or adds it where the format has it. Null removes a key. */
export function withValues(fields: Fields, values: Record<string, string | null>): Fields {
  return Object.entries(values).reduce(
    (result, [key, value]) => withLines(result, key, value === null ? [] : [`${key}: ${value}`]),
    fields,
  );
}

/** Adds to the list under `key`, and leaves the items that are there as they were written. */
export function withReferences(fields: Fields, key: string, added: HeuristicEvidence[]): Fields {
  const [, ...kept] = fields.get(key) ?? [];
  const indent = /^(\s*)-\s/.exec(kept[0] ?? "")?.[1] ?? "  ";
  const items = added.flatMap(({ source, path, date }) =>
    [`- source: ${source}`, `  path: ${path}`, `  date: ${date}`].map((line) => indent + line),
  );
  if (items.length === 0) return fields.has(key) ? fields : withLines(fields, key, [`${key}: []`]);
  return withLines(fields, key, [`${key}:`, ...kept, ...items]);
}

function withLines(fields: Fields, key: string, lines: string[]): Fields {
  if (fields.has(key)) return new Map(fields).set(key, lines);
  const entries = [...fields];
  const next = entries.findIndex(([other]) => KEY_ORDER.indexOf(other) > KEY_ORDER.indexOf(key));
  return new Map(entries.toSpliced(next < 0 ? entries.length : next, 0, [key, lines]));
}

export function blockLines(fields: Fields): string[] {
  return ["---", ...[...fields.values()].flat(), "---"];
}
