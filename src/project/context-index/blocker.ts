import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../system/errors.ts";
import { bodyOf, fieldIn, fieldPattern, findSection, type Outline, outlineOf } from "../../text/outline.ts";
import { type Category, categoryIn } from "./categories.ts";
import { CONTEXT_INDEX, listFiles, readText } from "./folder.ts";

/** What a stuck agent said of itself: a blocker file, or a subagent's report. */
export interface Account {
  /** The file, or another name for where the text came from. */
  source: string;
  text: string;
  /** DONE, DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED. */
  status: string | null;
  category: Category | null;
  /** The task as the agent named it. */
  task: string | null;
  /** The parts that say what went wrong. The whole text, when it has no parts. */
  problem: string;
  /** The part that says what it needs. */
  need: string;
}

export interface Blocker extends Account {
  slug: string;
  /** YYYY-MM-DD. */
  date: string;
}

const PROBLEM = "What Went Wrong|What I Tried|Blockers?|Concerns?|Errors?(?: output)?|Tests written and results";
const NEED = "What I Need|Missing context|Questions?";
const OTHER = "Status|What (?:you|I) implemented|Files changed|Self-review findings|Task|Date|Category";

export function parseAccount(source: string, pasted: string): Account {
  // Text that is copied from a terminal or a chat brings colour codes and no-break spaces.
  const text = stripVTControlCharacters(pasted).replace(/[\u00a0\u202f]/g, " ");
  const outline = outlineOf(text);
  const status = /\b(DONE_WITH_CONCERNS|NEEDS_CONTEXT|BLOCKED|DONE)\b/;
  const [problem, need] = [partsOf(outline, PROBLEM), partsOf(outline, NEED)];
  const stated = partsOf(outline, "Status")
    .toUpperCase()
    .replace(/(?<=[A-Z]) (?=[A-Z])/g, "_");
  return {
    source,
    text,
    status: (/^\W*(DONE_WITH_CONCERNS|NEEDS_CONTEXT|BLOCKED|DONE)/.exec(stated) ?? status.exec(text))?.[1] ?? null,
    category: categoryIn(fieldIn(outline.prose, "Category")),
    task: fieldIn(outline.prose, "Task"),
    problem: need || partsOf(outline, "What Went Wrong|Blockers?|Concerns?") ? problem : text,
    need,
  };
}

/** A part is a section, or a labelled line with all up to the next label. */
function partsOf(outline: Outline, names: string): string {
  const { lines, prose, sections } = outline;
  const heading = new RegExp(`^(${names}):?$`, "i");
  const label = fieldPattern(names);
  // A bare `Error:` starts a line of output, not a part.
  const isLabel = (line: string) => fieldPattern(`${PROBLEM}|${NEED}|${OTHER}`).test(line) && !/^\s*Error:/i.test(line);
  const labelled = prose.flatMap((line, start) => {
    if (!label.test(line) || !isLabel(line)) return [];
    const end = prose.findIndex((other, index) => index > start && (isLabel(other) || /^#+ /.test(other)));
    return [[label.exec(line)?.[1], ...lines.slice(start + 1, end < 0 ? undefined : end)].join("\n").trim()];
  });
  const headed = sections.filter(({ title }) => heading.test(title)).map((section) => bodyOf(outline, section));
  return [...headed, ...labelled].join("\n\n").trim();
}

export function parseBlocker(path: string, text: string, modified: Date): Blocker {
  const account = parseAccount(path, text);
  const outline = outlineOf(account.text);
  const [, datePrefix, name = ""] = /^(?:(\d{4}-\d\d-\d\d)-)?(.*)/s.exec(basename(path, ".md")) ?? [];
  const stated = /\d{4}-\d\d-\d\d/.exec(fieldIn(outline.prose, "Date") ?? "")?.[0];
  return {
    ...account,
    slug: slugOf(name || (findSection(outline, /^Blocker:/i)?.title.slice(8) ?? "")),
    date: stated ?? datePrefix ?? modified.toISOString().slice(0, 10),
  };
}

/** Newest first. */
export async function readBlockers(root: string, warn: (message: string) => void): Promise<Blocker[]> {
  const blockers: Blocker[] = [];
  for (const path of await listFiles(root, `${CONTEXT_INDEX}/hygiene/blockers`, ".md")) {
    try {
      blockers.push(parseBlocker(path, (await readText(root, path)) ?? "", (await stat(join(root, path))).mtime));
    } catch (error) {
      warn(messageOf(error));
    }
  }
  return blockers.sort((a, b) => b.date.localeCompare(a.date));
}

/** Lower-case words joined by hyphens, short enough for a file's name. */
export function slugOf(title: string): string {
  const words =
    title
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, 60).replace(/-$/, "");
}
