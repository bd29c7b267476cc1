import { existsSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { buildSpecs } from "../../src/index.ts";
import { toScopes } from "../../src/specs/scopes.ts";
import { playHost, raw, scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { BILLING, draft, drifts, MONEY, specRepo, stored, TAX } from "./support.ts";

const planner = () => ({ features: [{ ...BILLING, paths: ["src/"] }] });
const coverAll = ({ input }) => ({ specs: input.files.map((file) => draft(file, file)) });
const script = { "spec-planner": planner, "spec-writer": coverAll };
const newRepo = () =>
  createRepo({ "src/money.ts": MONEY, "src/tax.ts": TAX, "src/a.test.ts": "a;", "src/__init__.py": "" });

test("the host builds specs of uncommitted code that check then finds up to date", async () => {
  const repo = newRepo().edit("src/money.ts", "round", "floor").write({ "lib/stray.ts": "stray;" });
  const end = await playHost(repo.root, ["specs", "build"], script);
  expect([end.code, end.rounds.length]).toEqual([0, 2]);
  const files = ["src/money.ts", "src/tax.ts", "lib/stray.ts"];
  expect(stored(repo, "features")).toEqual([{ ...BILLING, key_files: files }]);
  expect(stored(repo, "coverage")).toEqual({
    covered_files: files.toSorted(),
    uncovered_files: [],
    coverage_percent: 100,
  });
  expect(stored(repo, "meta")).toMatchObject({
    last_commit_hash: repo.git("rev-parse", "HEAD"),
    build_status: "COMPLETE",
    build_rounds: 1,
    stats: { total_files: 3, total_features: 1, total_specs: 3, coverage_percent: 100 },
  });
  expect(await drifts(repo)).toEqual([]);
  repo.commit("Add specs");
  expect(await drifts(repo)).toEqual([]);
  expect(await drifts(repo.edit("src/money.ts", "floor", "ceil"))).toHaveLength(1);
});

test("the gate drops and reports what is unsound, and later rounds visit only uncovered files", async () => {
  const repo = newRepo();
  const anchors = [{ file: "./src/money.ts", symbols: ["toCents", "toPence"] }, { file: "../x.ts" }];
  const specs = [
    draft("Whole Cents", "src/money.ts", [], { summary: "A weaker twin.", confidence: 0.6 }),
    draft("whole-cents", "", [], { anchors, relations: [{ type: "relates_to", target: "nothing" }] }),
    draft("unsure", "src/tax.ts", [], { confidence: 0.4 }),
    draft("unreasoned", "src/tax.ts", [], { detail: " " }),
    draft("folder", "src"),
  ];
  const agent = await scriptedAgent({
    ...script,
    "spec-writer": ({ input }) => ({ specs: input.task === "first" ? specs : [] }),
  });
  const { code, stdout } = await signalbox(repo.root, ["specs", "build", ...agent.flags]);
  expect(code).toBe(2);
  expect(agent.asked("spec-writer").map(({ input }) => input.files.length)).toEqual([2, 1, 1]);
  expect(stored(repo, "specs")).toMatchObject([
    {
      spec_id: "billing/constraint/whole-cents",
      confidence: 0.8,
      anchors: [{ file: "src/money.ts", symbols: ["toCents"] }],
      relations: [],
    },
  ]);
  const reasons = [
    "50% of 2 source files (PARTIAL, 3 rounds)",
    "has no toPence",
    "../x.ts is no file",
    "repeats another",
    "0.4",
    "no reason",
    "none of its anchors",
  ];
  for (const reason of reasons) expect(stdout).toContain(reason);
});

test("existing specs are replaced only with --force, and only by a complete set", async () => {
  const repo = specRepo().write({
    ".shadowrepo/specs.json": '{"note": 1, "specs": []}',
    ".shadowrepo/coverage.json": "{",
  });
  await expect(buildSpecs({ cwd: repo.root, agent: "host" })).rejects.toThrow("--force");
  const failing = await scriptedAgent({ ...script, "spec-writer": () => raw({ stdout: "No." }) });
  expect((await buildSpecs({ cwd: repo.root, force: true, ...failing.options })).result).toMatchObject({
    complete: false,
    written: [],
  });
  expect(stored(repo, "specs").specs).toEqual([]);
  await buildSpecs({ cwd: repo.root, force: true, ...(await scriptedAgent(script)).options });
  expect(stored(repo, "specs")).toMatchObject({ note: 1, specs: { length: 2 } });
});

test("a build that meets its cap goes on with a higher one, and asks nothing twice", async () => {
  const repo = newRepo();
  const agent = await scriptedAgent(script);
  const first = await signalbox(repo.root, ["specs", "build", "--json", "--max-jobs", "1", ...agent.flags]);
  expect([first.code, existsSync(`${repo.root}/.shadowrepo`)]).toEqual([3, false]);
  expect((await signalbox(repo.root, ["resume", first.json().run_id, "--max-jobs", "9"])).code).toBe(0);
  expect([agent.jobs.length, stored(repo, "specs").length]).toEqual([2, 2]);
});

test("a feature of over 50 files is split into groups of 15 to 25, with each file once", () => {
  fc.assert(
    fc.property(fc.integer({ min: 51, max: 400 }), fc.integer({ min: 1, max: 40 }), (total, folders) => {
      const files = Array.from({ length: total }, (_, index) => `d${index % folders}/f${index}.ts`);
      const scopes = toScopes([{ ...BILLING, key_files: files }], files, new Map());
      expect(scopes.flatMap((scope) => scope.files)).toEqual(files.toSorted());
      expect(scopes.filter((scope) => scope.files.length < 15 || scope.files.length > 25)).toEqual([]);
    }),
  );
});
