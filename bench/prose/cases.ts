import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { opaque } from "../review-quality/cases.ts";

export interface Case {
  repo: string;
  fix: string;
  subject: string;
  /** The lines that the commit corrected, in the old page. None for a commit that changed no doc. */
  corrected: { doc: string; line: number; end: number }[];
  /** The page was corrected long after the code changed, so there is no range to look at. */
  late?: boolean;
}

export const nameOf = ({ repo, fix, subject }: Case) => `${repo} ${fix.slice(0, 8)} ${subject}`;

export const covers = ({ corrected }: Case, file: string, first: number, last: number) =>
  corrected.some(({ doc, line, end }) => doc === file && line <= last && end >= first);

/**
 * The case's own repository, with no ref to anything later. Its last commit is the fix with every doc as it was before,
 * the changelog too, and a message that tells nothing. That of a late fix is its parent.
 */
export function repositoryOf({ repo, fix, late }: Case, clones: string, work: string): string {
  const cwd = join(work, "repos", opaque(fix), basename(repo));
  const stamp = join(cwd, "../prepared");
  if (existsSync(stamp)) return cwd;
  mkdirSync(cwd, { recursive: true });
  const git = (args: string[], input = "") =>
    execFileSync("git", args, { cwd, input, encoding: "utf8", maxBuffer: 2 ** 28 }).trim();
  git(["init", "--quiet", "--initial-branch=main"]);
  writeFileSync(join(cwd, ".git/objects/info/alternates"), resolve(clones, basename(repo), ".git/objects"));
  const commit = (tree: string, parent: string, entries: string[], message: string) => {
    git(["read-tree", tree]);
    git(["update-index", "--index-info"], entries.join(""));
    const author = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
    return git([...author, "commit-tree", git(["write-tree"]), "-p", parent, "-m", message]);
  };
  // A clone may lack its largest files. They go in a commit of their own, outside the range.
  const dropAbsent = (tree: string) => {
    const absent = git(["rev-list", "--objects", "--missing=print", `${tree}^{tree}`]).match(/(?<=^\?)\w+/gm);
    const files = git(["ls-tree", "-r", tree]).split("\n");
    return files
      .filter((file) => absent?.some((id) => file.includes(id)))
      .map((file) => `${file.replace(/^\d+/, "0")}\n`);
  };
  const dropped = dropAbsent(`${fix}^`);
  const base = dropped.length > 0 ? commit(`${fix}^`, `${fix}^`, dropped, "Drop large files") : `${fix}^`;
  const edits = git(["diff-tree", "-r", `${fix}^`, fix]).matchAll(/^:(\d+) \d+ (\w+) .*\t(.*\.(?:mdx?|rst))$/gm);
  const oldDocs = Array.from(edits, ([, mode, id, path]) => `${mode} ${id}\t${path}\n`);
  const head = late ? base : commit(fix, base, [...oldDocs, ...dropAbsent(fix)], "Change the code");
  git(["reset", "--quiet", "--hard", head]);
  writeFileSync(stamp, "");
  return cwd;
}
