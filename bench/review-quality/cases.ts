import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

export interface Defect {
  file: string;
  line: number;
  summary: string;
  strength: "clear" | "arguable";
}

/** A regression has its one bug at the top level. */
type Row = Pick<Case, "id" | "repo" | "base" | "head"> &
  ({ defects: Defect[] } | { file: string; line: number; defect: string | null; trigger: string | null });

export interface Case {
  id: string;
  repo: string;
  base: string;
  head: string;
  /** None for a control. */
  defects: Defect[];
  /** The repository's name without its owner. */
  name: string;
  /** The case's own repository. */
  folder: string;
}

export interface Claim {
  case: string;
  true: boolean;
  file: string;
  line: number;
  claim: string;
  trigger: string;
}

export function readLines<Row>(file: string): Row[] {
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** For whatever a model may see, in place of a name that would tell it what to expect. */
export function opaque(...facts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(facts)).digest("hex").slice(0, 10);
}

export function readCases(file: string, work: string): Case[] {
  return readLines<Row>(file).map((row) => {
    const { id, repo, base, head } = row;
    const name = basename(repo);
    return {
      id,
      repo,
      base,
      head,
      defects: defectsOf(row),
      name,
      folder: join(work, "repos", opaque(base, head), name),
    };
  });
}

function defectsOf(row: Row): Defect[] {
  if ("defects" in row) return row.defects;
  const { file, line, defect, trigger } = row;
  return defect ? [{ file, line, summary: `${defect} Trigger: ${trigger}`, strength: "clear" }] : [];
}

/** The head's files in a repository of one commit, so that a scan has no diff to look at. */
export function withoutHistory({ folder, name, head }: Case): string {
  const copy = join(folder, "..", `${name}-files`);
  if (existsSync(copy)) return copy;
  const git = (cwd: string, ...args: string[]) => execFileSync("git", args, { cwd, encoding: "utf8" }).trim();
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  const commit = git(folder, ...author, "commit-tree", "-m", "Import", `${head}^{tree}`);
  git(folder, "init", "--quiet", "--initial-branch=main", copy);
  git(copy, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", folder, commit);
  git(copy, "reset", "--quiet", "--hard", commit);
  return copy;
}

/** Makes a repository with `main` at the base and `change` at the head. It holds no later object, and has no remote. */
export function prepareCase({ id, name, folder, base, head }: Case, clones: string, setup: string | undefined): void {
  const stamp = join(folder, "../prepared");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === opaque(setup)) return;
  rmSync(join(folder, ".."), { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: folder, encoding: "utf8" });
  git("init", "--quiet", "--initial-branch=change");
  git("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", join(clones, name), head);
  git("reset", "--quiet", "--hard", head);
  git("branch", "main", base);
  if (setup) execSync(setup, { cwd: folder, stdio: ["ignore", 2, 2] });
  if (git("status", "--porcelain", "--untracked-files=no"))
    throw new Error(`The set-up changed tracked files of ${id}.`);
  const made = git("ls-files", "--others", "--directory", "--exclude-standard");
  appendFileSync(join(folder, ".git/info/exclude"), made.replace(/^(?=.)/gm, "/"));
  writeFileSync(stamp, opaque(setup));
}
