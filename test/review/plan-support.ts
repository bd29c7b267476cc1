import { expect } from "vitest";
import { withPreparedReview } from "../../src/review/plan/prepare.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo } from "../support/repo.ts";

export const lines = (count, name = "value") =>
  Array.from({ length: count }, (_, index) => `const ${name}${index} = ${index};\n`).join("");

/** The branch `feature`, one commit ahead of main. */
export function featureRepo(change = { "src/cart.js": lines(5) }, base = {}) {
  const repo = createRepo({ "src/start.js": lines(3), ...base });
  repo.git("switch", "--quiet", "--create", "feature");
  repo.commit("Add the cart", change);
  return repo;
}

export function cloneOf(server, ...flags) {
  const clone = new TestRepo();
  clone.git("clone", "--quiet", ...flags, `file://${server.root}`, ".");
  return clone;
}

export const runPlan = (repo, ...args) => signalbox(repo.root, ["review", "--plan", ...args]);

/** The JSON of `review --plan`, which must succeed. */
export async function planOf(repo, ...args) {
  const result = await runPlan(repo, "--json", ...args);
  expect(result.code, result.stderr).toBe(0);
  return result.json();
}

/** What a round would be handed. It costs no process, and shows the texts that `--plan` only names. */
export const preparedFor = (repo, options = {}) =>
  withPreparedReview({ cwd: repo.root, ...options }, async (request) => request.options);

export const pathsOf = (plan) => plan.files.map(({ path }) => path);
export const namesOf = (rows) => rows.map(({ name }) => name);
