import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { openRepository } from "../../src/git/repository.ts";
import { startRun } from "../../src/runs/start.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";

export const DEMO = fileURLToPath(new URL("./demo/dist/cli.js", import.meta.url));

/** Runs the CLI that has the `demo` command. */
export function cli(repo, args, options = {}) {
  return signalbox(repo.root, args, { ...options, program: DEMO });
}

/** A repository with a.txt, b.txt and so on, each of which gets a reader. */
export function demoRepo(files = 1, more = {}) {
  const names = [..."abcdefgh"].slice(0, files);
  return createRepo({ ...Object.fromEntries(names.map((name) => [`${name}.txt`, `${name} text\n`])), ...more });
}

/** Each reader makes one claim, and each claim holds. */
export const honest = {
  reader: (job) => ({ claims: [`about ${job.input.file}`] }),
  checker: () => ({ holds: true }),
};

/** Runs `work` as a workflow in this process, and returns what it returned. */
export async function inRun(repo, work, { options = {}, ...request } = {}) {
  const workflow = { name: "test", run: async (run) => ({ value: await work(run), ...run.notes.outcome() }) };
  const repository = await openRepository(repo.root);
  const end = await startRun(
    workflow,
    { repository, config: {}, options: null, ...request },
    { agent: "host", ...options },
  );
  expect(end.status).toBe("finished");
  return end.result.value;
}

export const runIds = () =>
  readdirSync(join(process.env.SIGNALBOX_HOME, "runs")).filter((name) => name !== ".gitignore");

export const runFile = (runId, name) => join(process.env.SIGNALBOX_HOME, "runs", runId, name);

/** A process that has ended but that nobody has waited for is not alive. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export const until = (condition) => expect.poll(condition, { timeout: 30_000, interval: 20 }).toBeTruthy();
