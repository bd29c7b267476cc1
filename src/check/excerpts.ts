import type { View } from "../git/view.ts";
import { apiUrl, findSlug, isEnterprise } from "../github/address.ts";
import { mapLimited, remember } from "../system/collections.ts";
import { decode } from "../text/decode.ts";
import { truncate } from "../text/terminal.ts";
import type { DocFinding } from "./result.ts";

const LINES_AROUND = 2;
const LONGEST_LINE = 400;

/** Adds to each finding the doc's lines, the lines of the commit that made it stale, and where GitHub shows both. */
export async function withExcerpts<Finding extends DocFinding>(view: View, findings: Finding[]): Promise<Finding[]> {
  const { git, tip } = view.history;
  const site = await siteOf(view);
  const pages = new Map<string, Promise<string[]>>();
  const patches = new Map<string, Promise<string | null>>();
  return mapLimited(findings, 8, async (finding) => {
    const { file, line, commit, source_file: source } = finding;
    const page = await remember(
      pages,
      file,
      async () => decode((await view.read(file)) ?? Buffer.alloc(0))?.split("\n") ?? [],
    );
    const to = commit ?? tip;
    const patch = await remember(patches, `${to} ${source}`, () =>
      git.ask(["diff-tree", "-p", `${to}^`, to, "--", source]),
    );
    const first_line = Math.max(1, line - LINES_AROUND);
    const path = file.split("/").map(encodeURIComponent).join("/");
    const excerpts = {
      doc: { first_line, text: shortened(page.slice(first_line - 1, line + LINES_AROUND)) },
      doc_url: site && `${site}/blob/${view.head}/${path}?plain=1#L${line}`,
      change: changeIn(patch ?? "", finding),
      commit_url: site && commit && `${site}/commit/${commit}`,
    };
    return { ...finding, excerpts };
  });
}

async function siteOf({ repository }: View): Promise<string | null> {
  const slug = await findSlug(repository.git, undefined, { offline: true });
  const server =
    process.env.GITHUB_SERVER_URL ||
    (isEnterprise(apiUrl()) ? apiUrl().origin.replace("//api.", "//") : "https://github.com");
  return slug && `${server.replace(/\/$/, "")}/${slug}`;
}

const shortened = (lines: string[]) => lines.map((line) => truncate(line, LONGEST_LINE)).join("\n");

/** So that an anchor is found in its heading. */
const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Both sides of the patch around the first line that lost the name or, failing that, of the first hunk that spells it. */
function changeIn(patch: string, { name, source_file, change }: DocFinding): { old: string; new: string } | null {
  // A file that only moved has no line to show, and one that was deleted shows its first.
  if (name === source_file && change !== "removed") return null;
  const word = name === source_file ? "" : lettersOf(name.replace(/^.*[.#:]/, ""));
  const hunks = patch
    .split(/^@@.*\n/m)
    .slice(1)
    .map((hunk) => hunk.split(/\r?\n/));
  for (const marks of ["-", "+ "]) {
    for (const hunk of hunks) {
      const found = hunk.findIndex((line) => line && marks.includes(line.charAt(0)) && lettersOf(line).includes(word));
      if (found < 0) continue;
      // A run of changed lines is listed as all that went, and then all that came. Each side is cut by itself.
      let start = found;
      while (/^[+-]/.test(hunk[start - 1] ?? "")) start--;
      const side = (mark: string) => {
        const isOwn = (line: string) => line.startsWith(mark) || line.startsWith(" ");
        const middle = hunk.slice(0, start).filter(isOwn).length + (marks === "-" ? found - start : 0);
        const lines = hunk.filter(isOwn).slice(Math.max(0, middle - LINES_AROUND), middle + LINES_AROUND + 1);
        return shortened(lines.map((line) => line.slice(1)));
      };
      return { old: side("-"), new: side("+") };
    }
  }
  return null;
}
