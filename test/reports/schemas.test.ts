import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { createProject, REPORTS } from "../recover/project.ts";
import { openPullRequest } from "../review/pull-request/support.ts";
import { regression } from "../review/round/support.ts";
import { BILLING, CENTS, draft } from "../specs/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";
import { openBusyShop, REVIEWERS, staleRepo } from "./fixtures.ts";

const FOLDER = new URL("../../schemas/", import.meta.url);

/** Published schemas allow more fields, so that a release may add some. Here a field that they lack is an error. */
function problemsIn(result, name) {
  const close = (_key, value) =>
    value?.required && !value.additionalProperties ? { ...value, additionalProperties: false } : value;
  const schema = JSON.parse(readFileSync(new URL(`${name}.schema.json`, FOLDER), "utf8"), close);
  const validate = new Ajv({ allErrors: true, allowUnionTypes: true }).compile(schema);
  return validate(result)
    ? []
    : validate.errors.map(
        ({ instancePath, message, params }) => `${name}${instancePath} ${message} ${JSON.stringify(params)}`,
      );
}

/** Each runs real commands through `fits(folder, schema, args)`, which returns what they printed. */
const SCENES = {
  async drift(fits) {
    const { root } = staleRepo();
    await Promise.all([
      fits(root, "check", ["check"]),
      fits(root, "check-affected", ["check", "--affected", "--since", "HEAD~1"]),
      fits(root, "check-about", ["check", "--about", "src/money.ts"]),
      fits(root, "recheck", ["recheck", "--from", "issues.json"]),
      fits(root, "specs-show", ["specs", "show", "src/money.ts"]),
      fits(root, "specs-render", ["specs", "render"]),
    ]);
    await fits(root, "specs-update", ["specs", "update", "--agent", "host", "--max-jobs", "0"]);
    await fits(root, "specs-accept", ["specs", "accept", CENTS]);
  },

  async "a host's run"(fits) {
    const { root } = staleRepo();
    const { run_id, pending } = await fits(root, "run-unfinished", ["check", "--judge", "--agent", "host"]);
    await fits(root, "jobs", ["jobs", "show", run_id]);
    await fits(root, "jobs-show", ["jobs", "show", run_id, pending[0].id]);
    const input = JSON.stringify({
      verdict: "broken",
      reason: "It truncates.",
      file: "src/money.ts",
      quote: "Math.trunc(amount",
    });
    await fits(root, "jobs-submit", ["jobs", "submit", run_id, pending[0].id, "-"], { input });
    await fits(root, "check", ["resume", run_id]);
    await Promise.all([fits(root, "runs", ["runs"]), fits(root, "runs-show", ["runs", "show", run_id])]);
    await fits(root, "runs-clean", ["runs", "clean", "--all"]);
  },

  async "a new project"(fits) {
    const { root } = regression();
    const agent = await scriptedAgent({
      "spec-planner": () => ({ features: [{ ...BILLING, paths: ["src/"] }] }),
      "spec-writer": () => ({ specs: [draft("mean", "src/stats.js"), draft("invented", "src/none.js")] }),
    });
    await fits(root, "specs-build", ["specs", "build", ...agent.flags]);
    await fits(root, "init", ["init"]);
    await fits(root, "doctor", ["doctor"], { env: { SIGNALBOX_AGENT: "host" } });
  },

  async scan(fits) {
    const { repo, agent } = await openBusyShop();
    const live = ["--live", "--approve-scope", "filesystem,git,github", "--no-sandbox", ...agent.flags];
    const input = JSON.stringify({
      summary: "Wrong total",
      severity: "major",
      problem: "It skips one.",
      location: "src/cart.js:3",
    });
    const [{ opened }] = await Promise.all([
      fits(repo.root, "scan", ["scan", ...live]),
      fits(repo.root, "scan-plan", ["scan", "plan"]),
      fits(repo.root, "scan-validate", ["scan", "validate"]),
      fits(repo.root, "scan-render", ["scan", "render", "--payload", "-"], { input }),
    ]);
    const [proved, other] = ["executed", "read"].map((kind) => opened.find(({ proof }) => proof === kind).finding_id);
    await fits(repo.root, "scan-reject", ["scan", "reject", other, "--reason", "By design."]);
    await fits(repo.root, "scan-fix", ["scan", "fix", proved, "--no-sandbox", ...agent.flags]);
  },

  async review(fits) {
    const repo = regression();
    await openPullRequest(repo);
    const asking = [...(await scriptedAgent(REVIEWERS)).flags, "--no-sandbox"];
    await fits(repo.root, "review-plan", ["review", "--plan"]);
    const { findings, handoff_json } = await fits(repo.root, "review", [
      "review",
      "--directions",
      "critical",
      ...asking,
    ]);
    expect(problemsIn(JSON.parse(readFileSync(handoff_json, "utf8")), "review")).toEqual([]);
    const id = findings.find(({ proof }) => proof === "executed").finding_id;
    await fits(repo.root, "review-post", ["review", "post", handoff_json, "--pr", "7"]);
    await fits(repo.root, "review-probe", ["review", "probe", id, "--no-sandbox"]);
    await fits(repo.root, "review-decision", ["review", "route", id, "auto-fix"]);
    await fits(repo.root, "review-fix", ["review", "fix", id, ...asking]);
    await fits(repo.root, "review", ["review", "--loop", "--max-rounds", "1", "--directions", "tests", ...asking]);
  },

  async recover(fits) {
    const { root } = createProject({
      "stuck.md": REPORTS.context,
      ".context-index/hygiene/blockers/2026-03-01-sum.md": REPORTS.vague,
      "infra.spec.md":
        "---\ninfra_requirements:\n  systems:\n    - name: db\n      env_vars: [NO_SUCH_VARIABLE]\n---\n",
    });
    await fits(root, "recover-blockers", ["recover", "--days", "36500"]);
    await fits(root, "recover-list", ["recover", "--list"], { env: { HOME: tempFolder() } });
    const { record } = await fits(root, "recover", ["recover", "--task", "2", "--report", "stuck.md", "--yes"]);
    await fits(root, "recover-outcome", ["recover", "outcome", record, "resolved"]);
    await fits(root, "heuristics", ["heuristics", "list"]);
    await fits(root, "preflight", ["preflight", "run", "--spec", "infra.spec.md"]);
  },
};

describe("real output fits its schema", () => {
  test.each(Object.keys(SCENES))("%s", { timeout: 180_000 }, (scene) =>
    SCENES[scene](async (folder, name, args, options?) => {
      const { code, stdout, stderr } = await signalbox(folder, [...args, "--json"], options);
      expect(stdout, `${args.join(" ")} exited ${code}: ${stderr}`).not.toBe("");
      expect.soft(problemsIn(JSON.parse(stdout), name)).toEqual([]);
      return JSON.parse(stdout);
    }),
  );
});

test("each result's schema has a command above", () => {
  const scenes = readFileSync(new URL(import.meta.url), "utf8");
  const names = readdirSync(FOLDER).map((file) => file.replace(".schema.json", ""));
  expect(names.filter((name) => !scenes.includes(`root, "${name}", `))).toEqual(["config"]);
});

test("a schema refuses a missing field, a wrong type and a value that is not listed", () => {
  const result = { complete: "yes", not_checked: [], skipped: [], warnings: [], mode: "other", results: [] };
  expect(problemsIn(result, "recheck")).toEqual([
    expect.stringContaining("judged_against"),
    expect.stringContaining("/complete must be boolean"),
    expect.stringContaining("/mode must be equal to one of"),
  ]);
});
