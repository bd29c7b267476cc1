import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The release that `check` is compared with. */
export const RELEASE = "ce5fb3a";

const OUR_ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const gitIn = (cwd: string, ...args: string[]) =>
  execFileSync("git", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });

/** A checkout of its own, which shares the repository's objects. */
export function checkOut(repository: string, commit: string, folder: string): string {
  gitIn(".", "clone", "--quiet", "--shared", "--no-checkout", repository, folder);
  gitIn(folder, "checkout", "--quiet", "--detach", gitIn(repository, "rev-parse", commit).trim());
  return folder;
}

/** Until its index is refreshed, git reads every file of a new checkout to see whether it changed. */
export function refreshIndex(cwd: string): void {
  execFileSync(process.execPath, ["-e", "setTimeout(() => {}, 1000)"]);
  gitIn(cwd, "status", "--short");
}

/** Renames a function in everything but the docs. */
export function renameInCode(cwd: string, name: string, newName = `${name}Anew`): void {
  for (const path of gitIn(cwd, "grep", "-lwF", name, "--", ":!*.md", ":!*.mdx").trim().split("\n")) {
    const file = join(cwd, path);
    writeFileSync(file, readFileSync(file, "utf8").replace(new RegExp(`\\b${name}\\b`, "g"), newName));
  }
}

/** The release's program. It is built from our own history the first time, which takes a download of its dependencies. */
export function releasedProgram(folder = join(OUR_ROOT, "node_modules/.cache", `signalbox-${RELEASE}`)): string {
  const program = join(folder, "dist/cli.js");
  if (existsSync(program)) return program;
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, "package.json"))) checkOut(OUR_ROOT, RELEASE, folder);
  execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: folder, stdio: ["ignore", 2, 2] });
  return program;
}
