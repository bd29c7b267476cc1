import { Git } from "../../git/git.ts";
import { CONTEXT_INDEX, listFiles, readText } from "../../project/context-index/folder.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { outlineOf } from "../../text/outline.ts";
import { termsOf } from "../terms.ts";

/** The text under one heading of a document, up to the next heading of any level. */
export interface Passage {
  path: string;
  section: string;
  /** Of the heading, from 1. */
  line: number;
  text: string;
}

export interface Match extends Passage {
  /** The weighted share of the question's terms that the passage has. Those in its heading count extra. */
  score: number;
}

interface Indexed {
  passage: Passage;
  named: Set<string>;
  terms: Set<string>;
}

/** Records of work, which repeat a question and do not answer it. */
const NOT_REFERENCE = new RegExp(
  [
    String.raw`\.context-index/(hygiene|packets|memory|sessions|tasks|lifecycle-state|skill-extensions|\.)`,
    String.raw`\.(plan|split|review|validate|blockers)\.md$`,
    "(^|/)(node_modules|vendor|fixtures?|testdata)/",
    "(^|/)(changelog|changes|history|license)[^/]*$",
  ].join("|"),
  "i",
);

/** A passage with more terms than this has some of any question's by chance. */
const FOCUSED_TERMS = 120;

/** The project's reference documents, cut into passages that can be searched. */
export class Documents {
  readonly #index: Indexed[];

  constructor(passages: Passage[]) {
    this.#index = passages.map((passage) => {
      const named = termsOf(
        `${passage.path
          .split("/")
          .at(-1)
          ?.replace(/\.\w+$/, "")} ${passage.section}`,
      );
      return { passage, named: new Set(named), terms: new Set([...named, ...termsOf(passage.text)]) };
    });
  }

  get passages(): Passage[] {
    return this.#index.map(({ passage }) => passage);
  }

  /** The passages that share two or more terms with the question, or its only one. Best first. */
  search(question: string): Match[] {
    const weighted = termsOf(question).map((term) => ({ term, weight: this.#rarity(term) }));
    const total = weighted.reduce((sum, { weight }) => sum + weight, 0);
    return this.#index
      .flatMap(({ passage, named, terms }) => {
        const shared = weighted.filter(({ term }) => terms.has(term));
        if (shared.length === 0 || shared.length < Math.min(2, weighted.length)) return [];
        const inBody = Math.min(1, Math.sqrt(FOCUSED_TERMS / terms.size));
        const sum = shared.reduce((all, { term, weight }) => all + weight * (named.has(term) ? 1.3 : inBody), 0);
        return [{ ...passage, score: sum / total }];
      })
      .sort((a, b) => b.score - a.score);
  }

  /** A term that no passage has weighs as the rarest that one has: a question about something unknown matches little. */
  #rarity(term: string): number {
    const holders = this.#index.reduce((sum, { terms }) => sum + Number(terms.has(term)), 0);
    return Math.log(1 + this.#index.length / Math.max(1, holders));
  }
}

/** The files that git tracks or would. None outside a repository. */
export async function repositoryFiles(root: string): Promise<string[]> {
  const listed = await new Git(root).ask(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  return listed?.split("\0").filter(Boolean) ?? [];
}

/** `except` names the files in which the question itself stands. */
export async function readDocuments(root: string, files: string[], except: string[]): Promise<Documents> {
  const paths = unique([...(await listFiles(root, CONTEXT_INDEX, ".md", true)), ...files]).filter(
    (path) => /\.(mdx?|markdown|rst|adoc)$/i.test(path) && !NOT_REFERENCE.test(path) && !except.includes(path),
  );
  // A link that leaves the project, or a file that is no text, is no document of the project's.
  const read = async (path: string) => passagesOf(path, (await readText(root, path).catch(() => null)) ?? "");
  return new Documents((await mapLimited(paths, 16, read)).flat());
}

export function passagesOf(path: string, text: string): Passage[] {
  const { lines, sections } = outlineOf(text);
  const headings = /\.rst$/.test(path) ? underlinedHeadings(lines) : sections;
  const starts = [{ title: "", start: -1 }, ...headings];
  return starts.flatMap(({ title, start }, index) => {
    const body = lines
      .slice(start + 1, starts[index + 1]?.start)
      .join("\n")
      .trimEnd();
    const isEmpty = !body.replace(/^---\n[\s\S]*?\n---|<!--[\s\S]*?-->/gm, "").trim();
    return isEmpty ? [] : [{ path, section: title, line: start + 1, text: body }];
  });
}

function underlinedHeadings(lines: string[]): { title: string; start: number }[] {
  return lines.flatMap((title, start) =>
    /^\w/.test(title) && /^([=~^-])\1{2,}$/.test(lines[start + 1] ?? "") ? [{ title, start }] : [],
  );
}

/** Such as `docs/errors.md:12 (section "Validation")`. */
export function citation({ path, line, section }: Pick<Passage, "path" | "line" | "section">): string {
  return `${path}:${Math.max(1, line)}${section ? ` (section "${section}")` : ""}`;
}
