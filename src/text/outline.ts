import { findFrontMatter } from "./front-matter.ts";

/** A heading and all that stands under it. Lines count from 0, and `end` is the first line after the section. */
export interface Section {
  title: string;
  level: number;
  start: number;
  end: number;
}

export interface Outline {
  lines: string[];
  /** The same lines, with code blocks, comments and frontmatter blank. */
  prose: string[];
  sections: Section[];
  /** The YAML between two `---`, padded so that its line numbers are the file's. */
  frontmatter: string | null;
}

/**
 * The structure of a plan, spec or record. Agents write these, and a strict Markdown parser misreads two of their
 * habits: frontmatter below a title or comment, and a `markdown` code block that holds other code blocks.
 */
export function outlineOf(text: string): Outline {
  const lines = text.split("\n");
  const prose = withoutCodeAndComments(lines);
  const front = findSettings(prose);
  const frontmatter = front && "\n".repeat(front.start + 1) + lines.slice(front.start + 1, front.end).join("\n");
  if (front) prose.fill("", front.start, front.end + 1);
  const headings = prose.flatMap((line, start) => {
    const [, marks, title = ""] = /^ {0,3}(#{1,6})\s+(.*)/.exec(line) ?? [];
    return marks ? [{ title: title.trimEnd().replace(/ #+$/, ""), level: marks.length, start }] : [];
  });
  const sections = headings.map((heading, index) => {
    const next = headings.find(({ level }, other) => other > index && level <= heading.level);
    return { ...heading, end: next?.start ?? lines.length };
  });
  return { lines, prose, sections, frontmatter };
}

function withoutCodeAndComments(lines: string[]): string[] {
  const open: { marks: string; holdsMarkdown: boolean }[] = [];
  let inComment = false;
  return lines.map((line) => {
    const [, marks, info = ""] = (!inComment && /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line)) || [];
    const fence = open.at(-1);
    if (marks) {
      const matches = fence && marks.startsWith(fence.marks);
      if (matches && !info.trim()) open.pop();
      else if (!fence || (matches && fence.holdsMarkdown))
        open.push({ marks, holdsMarkdown: /^(md|markdown)\b/.test(info) });
    }
    if (marks || fence) return "";
    if (!inComment && !line.trimStart().startsWith("<!--")) return line;
    inComment = !line.includes("-->");
    return "";
  });
}

/** Frontmatter stands above the first section, and its first line that is no comment is a key. */
function findSettings(prose: string[]): { start: number; end: number } | null {
  for (const [start, line] of prose.entries()) {
    if (/^#{2,} /.test(line)) break;
    const lines = line.trimEnd() === "---" ? findFrontMatter(prose.slice(start).join("\n"))?.source.split("\n") : null;
    const first = lines?.find((other) => !/^\s*(#(?!#+ )|$)/.test(other));
    if (lines && /^["']?[\w-]+["']?:(\s|$)/.test(first ?? "")) return { start, end: start + lines.length };
  }
  return null;
}

export function findSection(outline: Outline, title: RegExp): Section | undefined {
  return outline.sections.find((section) => title.test(section.title));
}

/** The text below the heading, less the rule that often ends it. Empty for no section. */
export function bodyOf({ lines }: Outline, section: Section | undefined): string {
  return section
    ? lines
        .slice(section.start + 1, contentEnd(lines, section))
        .join("\n")
        .trim()
    : "";
}

/** The first line after the section's content. Blank lines and a rule lie between it and the next heading. */
export function contentEnd(lines: readonly string[], { start, end }: Section): number {
  let last = end - 1;
  while (last > start && /^\s*(-{3,})?\s*$/.test(lines[last] ?? "")) last--;
  return last + 1;
}

/** Matches a line such as `> **Name:** value` or `- Name: value`, and captures the value. */
export function fieldPattern(name: string): RegExp {
  return new RegExp(String.raw`^[\s>*_-]*(?:${name})[*_]*\s*:(?:\*\*|__)?(.*)`, "i");
}

export function fieldIn(lines: readonly string[], name: string): string | null {
  const pattern = fieldPattern(name);
  return lines.map((line) => pattern.exec(line)?.[1]?.trim()).find(Boolean) ?? null;
}
