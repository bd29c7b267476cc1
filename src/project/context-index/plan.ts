import { unique } from "../../system/collections.ts";
import { bodyOf, fieldIn, fieldPattern, type Outline, outlineOf, type Section } from "../../text/outline.ts";

export interface PlanTask {
  /** Such as `3`, `3a` or `3.1`. */
  id: string;
  title: string;
  specialist: string | null;
  dependsOn: string[];
  files: TaskFile[];
  /** The whole entry, with its heading. */
  text: string;
  /** What the plan says to put in the task's context packet. */
  context: string | null;
  /** The task's lines. A task that has only a row in the summary has that table's section. */
  section: Section;
}

export interface TaskFile {
  path: string;
  /** The task is to create it, so it need not exist yet. */
  isNew: boolean;
}

export interface Plan {
  path: string;
  /** The spec as the plan's header spells it. */
  spec: string | null;
  tasks: PlanTask[];
  outline: Outline;
}

const ID = String.raw`\d+(?:\.\d+)*[a-z]{0,2}`;
const TASK_HEADING = new RegExp(
  String.raw`^\**Task\s+(${ID})\**(?:\s*[:.—–-]\**\s*|\s+(?!Context\s*(?:$|[(:—–-]))|$)(.*)`,
  "i",
);
const CONTEXT_HEADING = new RegExp(String.raw`^Task\s+(${ID})\s+Context\b`, "i");

export function parsePlan(path: string, text: string): Plan {
  const outline = outlineOf(text);
  const rows = summaryRows(outline);
  const described = outline.sections.flatMap((section) => {
    const [, id, heading = ""] = TASK_HEADING.exec(section.title) ?? [];
    return id ? [describedTask(outline, section, id.toLowerCase(), heading)] : [];
  });
  const listed = rows.filter((row) => !described.some(({ id }) => id === row.id));
  const tasks = [...described, ...listed].map((task) => ({
    ...task,
    dependsOn: unique([...task.dependsOn, ...(rows.find(({ id }) => id === task.id)?.dependsOn ?? [])]),
    context: contextOf(outline, task.id),
  }));
  return {
    path,
    spec: /[^\s`([\]]+\.md\b(?!\])/.exec(fieldIn(outline.prose, "Spec") ?? "")?.[0] ?? null,
    tasks,
    outline,
  };
}

/** `3`, `t3`, `#3` and `Task 3: Title` all name task 3. */
export function taskIdIn(reference: string): string | null {
  const pattern = new RegExp(String.raw`(?:^\s*[t#]?|\btask[\s#_-]*)(${ID})\b`, "i");
  return (
    pattern
      .exec(reference)?.[1]
      ?.toLowerCase()
      .replace(/^0+(?=\d)/, "") ?? null
  );
}

function describedTask(outline: Outline, section: Section, id: string, heading: string): PlanTask {
  const prose = outline.prose.slice(section.start + 1, section.end);
  const specialist = /\[specialist:\s*([^\]]+)\]/i.exec(heading)?.[1]?.trim();
  return {
    id,
    title: heading.replace(/\[(specialist:[^\]]*|[A-Z ]+)\]|\*\*/g, "").trim() || `Task ${id}`,
    specialist: specialist && specialist !== "none" ? specialist : null,
    dependsOn: idsIn(fieldIn(prose, "Depends on|Dependencies") ?? ""),
    files: filesIn(prose),
    text: `${outline.lines[section.start]}\n${bodyOf(outline, section)}`,
    context: null,
    section,
  };
}

/** A subtask with no context of its own has that of the task that it was split from. */
function contextOf(outline: Outline, id: string): string | null {
  const find = (wanted: string) => outline.sections.find(({ title }) => CONTEXT_HEADING.exec(title)?.[1] === wanted);
  return bodyOf(outline, find(id) ?? find(id.replace(/[a-z]$/, ""))) || null;
}

function filesIn(lines: string[]): TaskFile[] {
  const labelled = fieldPattern("Files?|Tests?|Create|Modify|Regenerate|Delete");
  const files = new Map<string, TaskFile>();
  let inList = false;
  for (const line of lines) {
    const value = labelled.exec(line)?.[1];
    const isItem: boolean = inList && /^\s*[-*] (?!\[.\]|\*\*)/.test(line);
    inList = value !== undefined || isItem || (inList && !line.trim());
    // What follows a dash or stands in brackets is a note, which may name other files.
    const named = (value ?? (isItem ? line : "")).replace(/\s[—–]\s.*|\s\([^)]*\)/g, "");
    const isNew = /^[\s*-]*(Create|Tests?)\b|\((create|new)\b/i.test(line);
    for (const path of pathsIn(named)) if (!files.has(path)) files.set(path, { path, isNew });
  }
  return [...files.values()];
}

/** The paths in code spans or, where there are none, among the words. Line ranges are dropped. */
export function pathsIn(text: string): string[] {
  const spans = [...text.matchAll(/`([^`\s]+)`/g)].map(([, span = ""]) => span);
  return (spans.length > 0 ? spans : text.split(/[\s,;]+/))
    .map((word) => word.replace(/(:\d[\d,-]*)?[.:]?$/, ""))
    .filter((word) => /^[^:]*(\w\/|\.[A-Za-z]\w*$)|^(Docker|Make)file$/.test(word));
}

function idsIn(text: string): string[] {
  const ranges = text
    .replace(/\([^)]*\)/g, "")
    .matchAll(new RegExp(String.raw`(${ID})(?:\s*[-–]\s*(\d{1,3})\b)?`, "g"));
  return [...ranges].flatMap(([, first = "", last]) =>
    last ? Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => `${Number(first) + step}`) : [first],
  );
}

function summaryRows(outline: Outline): PlanTask[] {
  const section = outline.sections.find(({ title }) => /^Task Summary/i.test(title));
  if (!section) return [];
  const rows = outline.prose.slice(section.start, section.end).filter((line) => line.trimStart().startsWith("|"));
  const cellsOf = (row: string) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1)
      .map((cell) => cell.trim());
  const header = cellsOf(rows[0] ?? "");
  return rows.slice(1).flatMap((row) => {
    const cells = cellsOf(row);
    const cell = (name: RegExp) => cells[header.findIndex((title) => name.test(title))] ?? "";
    const id = taskIdIn(cells[0] ?? "");
    if (!id) return [];
    const title = cell(/^title/i) || cells[1] || `Task ${id}`;
    const files = pathsIn(cell(/^files/i)).map((path) => ({ path, isNew: false }));
    const text = rows.slice(0, 2).concat(row).join("\n");
    return [{ id, title, specialist: null, dependsOn: idsIn(cell(/^depend/i)), files, text, context: null, section }];
  });
}
