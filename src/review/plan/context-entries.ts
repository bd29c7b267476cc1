import { asList, asRecord, isRecord, parseJsonFile, textIn } from "../../project/data-file.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { bodyOf, findSection, outlineOf } from "../../text/outline.ts";
import { isUnder, joinInside } from "../../text/paths.ts";
import type { Rules } from "./rules.ts";

/** One rule of the repository's context directory, such as `ACTION-REVIEW-TEST-101`. */
export interface ContextEntry {
  id: string;
  statement: string;
  /** The whole entry, as Markdown. */
  text: string;
  isDone: boolean;
  /** The file that declares it. */
  path: string;
}

/** A style guide, and the globs of the files that it is about. */
export interface Guide {
  path: string;
  globs: string[];
  namedIn: string;
}

export interface Context {
  entries: ContextEntry[];
  guides: Guide[];
}

const HEADLINE = /^\*\*((?:ACTION|RULE|FACT)(?:-[A-Z][A-Z\d]{1,11}){1,2}-\d{3})\*\*((?: `[^`]+`)*) — (\S.*)$/;
const REMEDY = "Generate it again, or remove it.";

/** The entries of the configured directory, else of the first usual one that has any. */
export async function readContext(
  rules: Rules,
  configured: string | null,
  warn: (message: string) => void,
): Promise<Context> {
  const written = configured ? [configured] : ["context", process.env.AGENT_CONTEXT_DIR_DEFAULT || "docs"];
  for (const folder of unique(written.flatMap((one) => joinInside("", one) ?? []))) {
    const context = await readFolder(rules, folder, warn);
    if (context.entries.length + context.guides.length > 0) return context;
  }
  return { entries: [], guides: [] };
}

/** The Markdown is the source. `context.json` is generated from it, and adds only what that lacks. */
async function readFolder(rules: Rules, folder: string, warn: (message: string) => void): Promise<Context> {
  const places = ["actions", "rules", "facts"].map((name) => joinInside(folder, name) as string);
  const files = rules.paths.filter((path) => path.endsWith(".md") && places.some((place) => isUnder(place, path)));
  const pages = await mapLimited(files, 32, async (path) => parsePage(path, (await rules.text(path)) ?? "", warn));
  const generated = await readGenerated(rules, folder);
  const retired = new Set(pages.flatMap((page) => page.retired));
  const entries = [...pages.flatMap((page) => page.entries), ...generated.entries.filter(({ id }) => !retired.has(id))];
  const guides = [...pages.flatMap((page) => page.guides), ...generated.guides];
  return {
    entries: entries.filter(({ id }, index) => entries.findIndex((other) => other.id === id) === index),
    guides: guides.filter(({ path }, index) => guides.findIndex((other) => other.path === path) === index),
  };
}

function parsePage(path: string, page: string, warn: (message: string) => void): Context & { retired: string[] } {
  const entries: ContextEntry[] = [];
  const guides: Guide[] = [];
  let current: ContextEntry | null = null;
  const outline = outlineOf(page);
  for (const [index, line] of outline.prose.entries()) {
    if (/^(?:\*\*(?:ACTION|RULE|FACT)-|## |---\s*$)/.test(line)) {
      const [, id, tags = "", statement = ""] = HEADLINE.exec(line.trimEnd()) ?? [];
      current = id ? { id, statement, text: "", isDone: tags.includes("[DoD]"), path } : null;
      if (current) entries.push(current);
      else if (line.startsWith("**"))
        warn(`${path}:${index + 1} is not read as an entry. Write it as **ID** \`[tag]\` — statement.`);
    } else if (line.startsWith("**Files:**")) {
      const globs = [...line.matchAll(/`([^`]+)`/g)].map(([, glob]) => glob as string);
      if (globs.length > 0) guides.push({ path, globs, namedIn: path });
    }
    if (current) current.text += `${outline.lines[index]}\n`;
  }
  const tombstones = bodyOf(outline, findSection(outline, /^Tombstones$/));
  return { entries, guides, retired: tombstones.match(/(?<=^\|\W*)(?:ACTION|RULE|FACT)-[\w-]+/gm) ?? [] };
}

async function readGenerated(rules: Rules, folder: string): Promise<Context> {
  const path = joinInside(folder, "context.json") as string;
  const bytes = await rules.read(path);
  // A file of that name may be about anything, so one that has no entries is not parsed.
  const { value } = bytes?.includes("entries") ? await parseJsonFile(path, bytes, REMEDY) : { value: null };
  const rows = (key: string) => (isRecord(value) ? asList(value[key]).filter(isRecord) : []);
  const texts = (list: unknown) => asList(list).flatMap((item) => textIn(item) ?? []);
  return {
    entries: rows("entries").flatMap(({ id, content, markers }) => {
      const { statement, why, applies, bullets } = asRecord(content);
      if (typeof id !== "string" || typeof statement !== "string") return [];
      const details = [
        ...texts(why).map((one) => `Why: ${one}`),
        ...texts(applies).map((one) => `Applies: ${one}`),
        ...texts(bullets),
      ];
      const text = [`**${id}** — ${statement}`, ...details.map((detail) => `* ${detail}`)].join("\n");
      return [{ id, statement, text, isDone: texts(markers).includes("DoD"), path }];
    }),
    guides: rows("guides").flatMap((guide) => {
      const own = typeof guide.path === "string" && joinInside(folder, guide.path);
      return own ? [{ path: own, globs: texts(guide.files), namedIn: path }] : [];
    }),
  };
}
