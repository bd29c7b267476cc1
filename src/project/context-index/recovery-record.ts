import { SignalboxError } from "../../system/errors.ts";
import { readInside, writeInside } from "../../system/files.ts";
import { contentEnd, fieldIn, fieldPattern, findSection, outlineOf } from "../../text/outline.ts";
import { spliceLines } from "../../text/splice.ts";
import { type Category, categoryIn, type RecoveryOutcome } from "./categories.ts";
import { CONTEXT_INDEX, listFiles, readText, textOf, withFolderLock } from "./folder.ts";

export const RECOVERIES = `${CONTEXT_INDEX}/hygiene/recoveries`;

/** How far the corrective action got: made, only proposed to the user, or waiting for an answer. */
export type Progress = "applied" | "suggested" | "pending";

export interface NewRecord {
  slug: string;
  date: string;
  task: string;
  plan: string | null;
  category: Category;
  /** The cause in words that are the same each time it comes back. */
  cause: string;
  progress: Progress;
  minutes: number;
  outcome: RecoveryOutcome;
  diagnosis: string;
  action: string;
  prevention: string;
}

/** A record that adev wrote has no plan, cause or progress. */
export interface StoredRecord {
  path: string;
  task: string | null;
  plan: string | null;
  category: Category | null;
  cause: string | null;
  progress: string | null;
  outcome: string | null;
}

/** Oldest first. */
export async function readRecords(root: string): Promise<StoredRecord[]> {
  const paths = await listFiles(root, RECOVERIES, ".md");
  const records: StoredRecord[] = [];
  for (const path of paths.sort((a, b) => a.slice(0, -3).localeCompare(b.slice(0, -3), "en", { numeric: true }))) {
    const { prose } = outlineOf((await readText(root, path).catch(() => null)) ?? "");
    const field = (name: string) => fieldIn(prose, name);
    records.push({
      path,
      task: field("Task"),
      plan: field("Plan"),
      category: categoryIn(field("Root Cause")),
      cause: field("Cause"),
      progress: field("Correction"),
      outcome: field("Outcome"),
    });
  }
  return records;
}

/** Writes the record under a name that is free, and returns its path. */
export function addRecord(root: string, record: NewRecord): Promise<string> {
  return withFolderLock(root, RECOVERIES, async () => {
    const taken = await listFiles(root, RECOVERIES, ".md");
    const stem = `${RECOVERIES}/${record.date}-${record.slug}`;
    let path = `${stem}.md`;
    for (let number = 2; taken.includes(path); number++) path = `${stem}-${number}.md`;
    await writeInside(root, path, recordText(record));
    return path;
  });
}

function recordText(record: NewRecord): string {
  const fields = {
    Date: record.date,
    Task: record.task,
    "Root Cause": record.category,
    "Time to Recovery": `${record.minutes} ${record.minutes === 1 ? "minute" : "minutes"}`,
    Outcome: record.outcome,
    Plan: record.plan,
    Cause: record.cause,
    Correction: record.progress,
    Format: "signalbox 1",
  };
  const header = Object.entries(fields).flatMap(([name, value]) => (value ? [`> **${name}:** ${value}`] : []));
  return `${[
    `# Recovery Record: ${record.slug}`,
    header.join("\n"),
    `## Diagnosis\n\n${record.diagnosis}`,
    `## Corrective Action\n\n${record.action}`,
    `## Prevention\n\n${record.prevention}`,
  ].join("\n\n")}\n`;
}

/** Sets header fields, and adds a paragraph to the corrective action. The rest of the file stays as it is. */
export function amendRecord(
  root: string,
  path: string,
  fields: Record<string, string>,
  action?: string,
): Promise<void> {
  return withFolderLock(root, RECOVERIES, async () => {
    let bytes = (await readInside(root, path)) ?? Buffer.alloc(0);
    const outline = outlineOf(textOf(path, bytes));
    for (const [name, value] of Object.entries(fields)) {
      const start = outline.prose.findIndex((line) => fieldPattern(name).test(line));
      if (start < 0) throw new SignalboxError(`${path} has no ${name} line. Name a recovery record.`);
      const line = (outline.lines[start] ?? "").replace(/(:(?:\*\*)?).*?(\s*)$/, `$1 ${value}$2`);
      bytes = spliceLines(bytes, { start, end: start + 1, lines: [line] });
    }
    const section = findSection(outline, /^Corrective Action/i);
    if (action && section) {
      const end = contentEnd(outline.lines, section);
      bytes = spliceLines(bytes, { start: end, end, lines: ["", ...action.split("\n")] });
    }
    await writeInside(root, path, bytes);
  });
}
