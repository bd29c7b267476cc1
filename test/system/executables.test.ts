import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { Git } from "../../src/git/git.ts";
import { createRepo } from "../support/repo.ts";

function repoWithOwnGit() {
  const repo = createRepo().write({ git: "#!/bin/sh\n: > ran\n" });
  chmodSync(join(repo.root, "git"), 0o755);
  return repo;
}

// "." on PATH makes any system look in the working folder, as Windows always does.
test("a repository's own git is never run", async () => {
  const repo = repoWithOwnGit();
  vi.stubEnv("PATH", `.${delimiter}${process.env.PATH}`);
  expect(await new Git(repo.root).run(["--version"])).toMatch(/^git version/);
  expect(existsSync(join(repo.root, "ran"))).toBe(false);
});

test("it is not run in place of a git that is missing", async () => {
  const repo = repoWithOwnGit();
  vi.stubEnv("PATH", ".");
  await expect(new Git(repo.root).run(["--version"])).rejects.toThrow("git was not found");
});
