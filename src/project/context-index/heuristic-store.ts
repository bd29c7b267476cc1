import { createHash } from "node:crypto";
import { basename } from "node:path";
import { SignalboxError } from "../../system/errors.ts";
import { readInside, writeInside } from "../../system/files.ts";
import { redact } from "../../text/redact.ts";
import { type LineEdit, spliceLines } from "../../text/splice.ts";
import { oneLine } from "../../text/terminal.ts";
import { listFiles, readText, textOf, withFolderLock, writeFileAndFolder } from "./folder.ts";
import {
  blockLines,
  CONFIDENCES,
  type Confidence,
  type Fields,
  HEURISTICS_FOLDER,
  type Heuristic,
  type HeuristicBlock,
  type HeuristicEvidence,
  parseHeuristics,
  SAFE_NAME,
  scopeFile,
  withReferences,
  withValues,
} from "./heuristic-file.ts";

export interface NewHeuristic {
  id: string;
  scope: string;
  title: string;
  pattern: string;
  antiPattern?: string | undefined;
  /** For a new entry; the default is low. One that is stored keeps its own. */
  confidence?: Confidence | undefined;
  tags?: string[] | undefined;
  signature?: string | undefined;
  evidence?: HeuristicEvidence[] | undefined;
}

const ARCHIVE = `${HEURISTICS_FOLDER}/archive`;
const LABEL = /^[a-z0-9][a-z0-9-]{0,63}$/;

/** The eight hex digits that end an id. The steps are in the order that the ids in existing projects were made with. */
export function causeDigest(cause: string): string {
  const words = cause.toLowerCase().replace(/[^\p{L}\p{N}\s_-]/gu, "");
  return createHash("sha256").update(words.replace(/\s+/g, " ").trim()).digest("hex").slice(0, 8);
}

/** Every entry that is not archived, by scope and then in the order of its file. */
export async function readHeuristics(root: string): Promise<Heuristic[]> {
  const scopes = (await listFiles(root, HEURISTICS_FOLDER, ".md")).map((path) => basename(path, ".md"));
  const files = await Promise.all(
    scopes.filter((scope) => scope !== "_format" && SAFE_NAME.test(scope)).map((scope) => openScope(root, scope)),
  );
  return files.flatMap(({ blocks }) => blocks.map(({ heuristic }) => heuristic));
}

/** Adds the entry, or updates the one with its id. Evidence from two files gives medium confidence, from three high. */
export async function storeHeuristic(root: string, given: NewHeuristic, today: string): Promise<Heuristic> {
  const entry = validated(given);
  return withFolderLock(root, HEURISTICS_FOLDER, async () => {
    const file = await openScope(root, entry.scope);
    const stored = file.blocks.find(({ heuristic }) => heuristic.id === entry.id);
    const lines = blockLines(merged(entry, stored, today));
    const end = file.text.split("\n").length;
    const gap = file.text.trim() && !file.text.endsWith("\n\n") ? [""] : [];
    await file.save(stored ? { ...stored, lines } : { start: end, end, lines: [...gap, ...lines] });
    return (parseHeuristics(lines.join("\n"), entry.scope)[0] as HeuristicBlock).heuristic;
  });
}

function merged(entry: NewHeuristic, stored: HeuristicBlock | undefined, today: string): Fields {
  const known = stored?.heuristic.evidence ?? [];
  const added = (entry.evidence ?? []).filter(
    (item) => !known.some(({ path, date }) => path === item.path && date === item.date),
  );
  const sources = new Set([...known, ...added].map(({ path }) => path)).size;
  const level = CONFIDENCES.indexOf(stored?.heuristic.confidence ?? entry.confidence ?? "low");
  const fields = withValues(stored?.fields ?? new Map(), {
    id: entry.id,
    scope: entry.scope,
    title: entry.title,
    pattern: entry.pattern,
    "anti-pattern": entry.antiPattern || null,
    ...(entry.tags?.length ? { tags: `[${entry.tags.join(", ")}]` } : {}),
    signature: stored?.heuristic.signature ?? entry.signature ?? null,
    confidence: CONFIDENCES[Math.max(level, Math.min(sources, 3) - 1)] ?? "low",
    created: stored?.heuristic.created ?? today,
    updated: today,
  });
  return withReferences(withReferences(fields, "evidence", added), "contradicted-by", []);
}

/** The first contradiction lowers an entry by one level, or archives a low one. The second always archives. */
export function contradictHeuristic(
  root: string,
  { scope, id }: Pick<Heuristic, "scope" | "id">,
  evidence: HeuristicEvidence,
): Promise<"lowered" | "archived"> {
  return withFolderLock(root, HEURISTICS_FOLDER, async () => {
    const file = await openScope(root, scope);
    const block = file.blocks.find(({ heuristic }) => heuristic.id === id);
    if (!block || !SAFE_NAME.test(id)) throw new SignalboxError(`${scopeFile(scope)} has no heuristic ${id}.`);
    const fields = withValues(withReferences(block.fields, "contradicted-by", [evidence]), { updated: evidence.date });
    const lower = CONFIDENCES[CONFIDENCES.indexOf(block.heuristic.confidence) - 1];
    if (lower && block.heuristic.contradicted_by.length === 0) {
      await file.save({ ...block, lines: blockLines(withValues(fields, { confidence: lower })) });
      return "lowered";
    }
    const target = `${ARCHIVE}/${scope}-${id}.md`;
    if ((await readText(root, target)) !== null) throw new SignalboxError(`${target} exists already. Move it away.`);
    const archived = withValues(fields, { archived: evidence.date, "archived-reason": "contradicted" });
    // The copy comes first: an interruption then leaves the entry twice, and never loses it.
    await writeFileAndFolder(root, target, `${blockLines(archived).join("\n")}\n`);
    await file.save(removal(file, block));
    return "archived";
  });
}

/** The block goes with the blank line after it. A `---` that it shares with a neighbour stays. */
function removal({ text, blocks }: ScopeFile, block: HeuristicBlock): LineEdit {
  const start = blocks.some(({ end }) => end === block.start + 1) ? block.start + 1 : block.start;
  if (blocks.some((other) => other.start === block.end - 1)) {
    return { start: block.start + 1, end: block.end, lines: [] };
  }
  return { start, end: text.split("\n")[block.end] === "" ? block.end + 1 : block.end, lines: [] };
}

interface ScopeFile {
  text: string;
  blocks: HeuristicBlock[];
  save(edit: LineEdit): Promise<void>;
}

async function openScope(root: string, scope: string): Promise<ScopeFile> {
  const path = scopeFile(scope);
  const bytes = (await readInside(root, path)) ?? Buffer.alloc(0);
  const text = textOf(path, bytes);
  return {
    text,
    blocks: parseHeuristics(text, scope),
    async save(edit) {
      if (/^<{7} /m.test(text)) throw new SignalboxError(`${path} has an unresolved merge conflict. Resolve it first.`);
      await writeInside(root, path, spliceLines(bytes, edit));
    },
  };
}

/** Each value becomes one line with no secret in it, since the file is tracked and its format has no escapes. */
function validated(given: NewHeuristic): NewHeuristic {
  const clean = (text: string) => oneLine(redact(text)).trim();
  const [title = "", pattern = "", antiPattern = ""] = [given.title, given.pattern, given.antiPattern ?? ""].map(clean);
  const evidence = (given.evidence ?? []).map(({ source, path, date }) => ({
    source: clean(source),
    path: clean(path),
    date,
  }));
  const labels = [...(given.tags ?? []), ...(given.signature ? [given.signature] : [])];
  const rules: [boolean, string][] = [
    [SAFE_NAME.test(given.id), `id must match ${SAFE_NAME.source}`],
    [SAFE_NAME.test(given.scope) && given.scope !== "_format", `scope must be a module's slug or _global`],
    [title.length > 0 && title.length <= 120, "title must have 1 to 120 characters"],
    [pattern.length > 0 && pattern.length <= 500, "pattern must have 1 to 500 characters"],
    [antiPattern.length <= 500, "anti-pattern must have at most 500 characters"],
    [![title, pattern, antiPattern].some((text) => /^\[.*\]$/.test(text)), "a text in [brackets] would read as a list"],
    [CONFIDENCES.includes(given.confidence ?? "low"), "confidence must be low, medium or high"],
    [(given.tags?.length ?? 0) <= 20, "there may be at most 20 tags"],
    [labels.every((label) => LABEL.test(label)), `tags and the signature must match ${LABEL.source}`],
    [evidence.every(({ date }) => /^\d{4}-\d\d-\d\d$/.test(date)), "the evidence date must be written YYYY-MM-DD"],
  ];
  const broken = rules.find(([holds]) => !holds);
  if (broken) throw new SignalboxError(broken[1]);
  return { ...given, title, pattern, antiPattern, evidence };
}
