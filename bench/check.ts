// `check` beside the last release, lychee and git alone; how it scales; and the time to start.
// Usage: npm run bench -- check [--repo DIR --at COMMIT --name FUNCTION] [--released DIR] [--rounds N] [--only PART]
// FUNCTION is one that the docs name. The parts are table, scaling and start. lychee is listed if it is on PATH.
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { findExecutable } from "../src/system/executables.ts";
import { createScratchFolder } from "../src/system/files.ts";
import { checkOut, gitIn, RELEASE, refreshIndex, releasedProgram, renameInCode } from "./support/checkouts.ts";
import { generateRepository } from "./support/generated-repository.ts";
import { CLI, cacheAfter, measure, printSamples, printTarget, type Task } from "./support/measure.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { repo: text, at: text, name: text, released: text, rounds: text, only: text },
});
const { repo, at = "HEAD", name = "handleItem7Step1" } = values;
const rounds = Number(values.rounds ?? 3);
const scratch = createScratchFolder();

const generate = (docs: number, sources: number, commits: number) =>
  generateRepository(join(scratch.path, `${docs}-${sources}-${commits}`), { docs, sources, commits });
const check = (cwd: string, ...args: string[]): Task => ({ command: ["node", CLI, "check", "--json", ...args], cwd });

/** Links alone, in today's docs alone, and with no network. */
function lychee(cwd: string): Record<string, Task> {
  const program = findExecutable("lychee")?.path;
  const options = ["--offline", "--include-fragments", "--no-progress", "--root-dir", cwd, "--files-from", "-"];
  const input = gitIn(cwd, "ls-files", "*.md");
  return program ? { "lychee, links only": { command: [program, ...options], cwd, input } } : {};
}

function gitAlone(cwd: string): Task {
  const blobs = "git ls-tree -r --format='%(objectname)' HEAD | git cat-file --batch";
  return { command: ["sh", "-c", `{ ${blobs}; git log --first-parent --raw --no-renames; } >/dev/null`], cwd };
}

function addUntracked(cwd: string, count: number): void {
  for (let file = 0; file < count; file++) {
    const folder = join(cwd, "unsorted", `part${file % 50}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `file${file}.js`), `export const item${file} = ${file};\n`.repeat(20));
  }
}

function table(): void {
  const source = repo ? resolve(repo) : generate(344, 200, 200);
  const [clean = "", staged = "", littered = ""] = ["clean", "staged", "littered"].map((folder) =>
    checkOut(source, at, join(scratch.path, folder)),
  );
  renameInCode(staged, name);
  gitIn(staged, "add", "--all");
  addUntracked(littered, 5000);
  for (const cwd of [clean, staged, littered]) refreshIndex(cwd);
  const program = releasedProgram(values.released && resolve(values.released));
  const released = (cwd: string, ...args: string[]) => ({
    command: ["node", program, "check", "--json", ...args],
    cwd,
  });
  const doc = gitIn(clean, "ls-files", "README.md", "docs/page0.md").split("\n", 1)[0] ?? "";

  const tasks = {
    "whole, empty cache": check(clean),
    "whole, after one more commit": { ...check(clean), home: cacheAfter(check(clean, "--at", "HEAD~1")) },
    "--since HEAD~1, empty cache": check(clean, "--since", "HEAD~1"),
    "--staged with a rename, empty cache": { ...check(staged, "--staged"), exits: [2] },
    "one doc": { ...check(clean, doc), home: cacheAfter(check(clean, doc)) },
    "one doc, beside 5,000 untracked files": { ...check(littered, doc), home: cacheAfter(check(littered, doc)) },
    [`${RELEASE}: whole` as const]: released(clean),
    [`${RELEASE}: --since HEAD~1` as const]: released(clean, "--since", "HEAD~1"),
    // It has no --staged.
    [`${RELEASE}: --since HEAD with the rename` as const]: released(staged, "--since", "HEAD"),
    ...lychee(clean),
    "git alone: every blob, and the mainline's log": gitAlone(clean),
  };
  const samples = measure<string>(tasks, rounds);
  printSamples(repo ?? "344 generated docs", samples);
  const [cold = 0, warm = 0, range = 0, index = 0, one = 0, beside = 0, whole = 0, oldRange = 0, oldIndex = 0] =
    Object.values(samples).map(({ seconds }) => seconds);
  // A generated history is too short for the release to be slow on.
  const least = (times: number) => (repo ? { least: times } : { least: 1 });
  printTarget("Times faster, whole", whole / cold, least(3));
  printTarget("MB", samples["whole, empty cache"]?.megabytes ?? 0, { most: 400 });
  printTarget("Times faster, after one more commit", whole / warm, least(15));
  printTarget("Times faster, --since HEAD~1", oldRange / range, least(20));
  printTarget("Times faster, --staged", oldIndex / index, least(20));
  printTarget("Cost of 5,000 untracked files", beside / one, { most: 3 });
}

function scaling(): void {
  const samples = measure(
    {
      "200 docs, 300 sources, 500 commits": check(generate(200, 300, 500)),
      "2,000 docs": check(generate(2000, 300, 500)),
      "3,000 sources": check(generate(200, 3000, 500)),
      "5,000 commits": check(generate(200, 300, 5000)),
    },
    rounds,
  );
  printSamples("Generated repository, empty cache", samples);
  const [base = 0, ...larger] = Object.values(samples).map(({ seconds }) => seconds);
  for (const [place, what] of ["docs", "code", "history"].entries()) {
    printTarget(`Cost of ten times the ${what}`, (larger[place] ?? 0) / base, { most: 10 });
  }
}

function start(): void {
  const bare = (...args: string[]) => ({ command: [process.execPath, ...args] });
  const samples = measure({ "signalbox --version": bare(CLI, "--version"), "node -e 0": bare("-e", "0") }, 31);
  printSamples("Start", samples);
  printTarget("Times Node's own", samples["signalbox --version"].seconds / samples["node -e 0"].seconds, { most: 2 });
}

for (const part of [table, scaling, start]) if ((values.only ?? part.name) === part.name) part();
scratch.remove();
