import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { optionalProgram, registryEnvironment } from "../support/programs.ts";
import { createRepo, tempFolder } from "../support/repo.ts";
import { createJob, ROOT } from "./runner.ts";

const preCommit = optionalProgram("pre-commit");

// It installs from the npm registry, and so is left out of a plain `npm test`.
test.runIf(preCommit && process.env.TEST_EVERYTHING)(
  "the real pre-commit builds the hook from source and stops a commit, and the action runs from that build",
  async () => {
    const source = createRepo();
    const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
      cwd: ROOT,
      encoding: "utf8",
    });
    for (const file of files.split("\0")) {
      if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source.root, file));
    }
    const hooks = { repos: [{ repo: source.root, rev: source.commit("Release"), hooks: [{ id: "signalbox-check" }] }] };

    const repo = createRepo();
    const env = { ...process.env, ...registryEnvironment(), PRE_COMMIT_HOME: tempFolder() };
    const run = (program, ...args) => spawnSync(program, args, { cwd: repo.root, env, encoding: "utf8" });
    const commit = (...args) =>
      run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Change", ...args);
    repo.write({
      ".pre-commit-config.yaml": JSON.stringify(hooks),
      "src/config.ts": "export function parseConfig(text) {\n  return JSON.parse(text);\n}\n",
      "README.md": "Call `parseConfig()` first.\n",
    });
    repo.git("add", "--all");
    expect(run(preCommit, "install").status).toBe(0);
    expect(commit()).toMatchObject({ status: 0, stderr: expect.stringMatching(/signalbox check\.+Passed/) });

    // With --all, git gives the hook an index of its own.
    repo.edit("src/config.ts", "parseConfig", "loadConfig");
    const stopped = commit("--all");
    expect(stopped).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("README.md:1  parseConfig was renamed to loadConfig"),
    });
    expect(stopped.stderr).toContain("Building signalbox");
    expect(commit("--all").stderr).not.toContain("Building signalbox");

    const built = execFileSync("find", [env.PRE_COMMIT_HOME, "-maxdepth", "2", "-name", "dist"], {
      encoding: "utf8",
    }).trim();
    const job = createJob(repo.root, {}, join(built, ".."));
    expect([(await job.action()).code, job.log]).toEqual([2, expect.stringContaining("::warning file=README.md")]);

    repo.edit("README.md", "parseConfig", "loadConfig");
    expect(commit("--all").status).toBe(0);
  },
  600_000,
);
