import { expect, test } from "vitest";
import { renderSpecs, showSpecs, updateSpecs } from "../../src/index.ts";
import { playHost, scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { CENTS, centsSpec, draft, drifts, MONEY, spec, specRepo, stored } from "./support.ts";

const TAXED = "billing/intent/tax";
const verdict = (name, fields = {}) => ({
  verdict: name,
  reason: "Why.",
  file: "src/money.ts",
  quote: "Math.floor(amount",
  ...fields,
});
const update = async (repo, agent) => (await updateSpecs({ cwd: repo.root, ...agent.options })).result;

test("anchors are mended with no model, and the files keep their shape", async () => {
  const both = { id: "billing/intent/both", title: "Both.", anchors: ["src/money.ts", "src/tax.ts"], mine: 1 };
  const specs = [spec(CENTS, { file: "src/money.ts", line_range: [3, 5], mine: 2 }), spec(TAXED, "src/tax.ts"), both];
  const repo = specRepo().write({
    ".shadowrepo/specs.json": JSON.stringify({ specs, mine: 3 }, null, "\t").replaceAll("\n", "\r\n"),
  });
  const head = repo.commit("Move", { "src/money.ts": null, "src/tax.ts": null, "src/cash.ts": `// One.\n\n${MONEY}` });
  const agent = await scriptedAgent({});
  expect(await update(repo, agent)).toMatchObject({ complete: true, base_commit: head });
  expect(stored(repo, "specs")).toMatchObject({
    mine: 3,
    specs: [
      { anchors: [{ file: "src/cash.ts", line_range: [5, 7], mine: 2 }] },
      { state: "stale" },
      { ...both, anchors: ["src/cash.ts"] },
    ],
  });
  expect(repo.read(".shadowrepo/specs.json")).toMatch(/^\{\r\n\t"specs"/);
  expect(stored(repo, "features")[0].key_files).toEqual(["src/cash.ts"]);
  expect(await drifts(repo)).toEqual([]);
  repo.commit("Update specs");
  expect((await update(repo, agent)).written).toEqual([]);
});

test("the host rewrites a spec and covers a new file, and an edit made meanwhile is kept", async () => {
  const repo = specRepo().edit("src/money.ts", "round", "floor");
  const head = repo.commit("Round down", { "src/refund.ts": "export const refund = 1;\n" });
  const end = await playHost(repo.root, ["specs", "update"], {
    "spec-reviser": () => {
      repo.edit(".shadowrepo/specs.json", '"confidence"', '"mine": 1, "confidence"');
      return verdict("rewrite", { summary: "Amounts round down." });
    },
    "spec-writer": () => ({ specs: [draft("refunds", "src/refund.ts", ["refund"])] }),
  });
  expect([end.code, end.rounds.map((jobs) => jobs.length)]).toEqual([0, [2]]);
  expect(stored(repo, "specs")).toMatchObject([
    { summary: "Amounts round down.", mine: 1 },
    { spec_id: "billing/constraint/refunds" },
  ]);
  expect(stored(repo, "features")[0].key_files).toContain("src/refund.ts");
  expect(stored(repo, "meta")).toMatchObject({
    last_commit_hash: head,
    stats: { total_specs: 2, coverage_percent: 66.6 },
  });
  expect(await drifts(repo)).toEqual([]);
});

test("the base stays while drift is unresolved, and what was resolved is not asked again", async () => {
  const repo = specRepo([centsSpec(), spec(TAXED, "src/tax.ts")]);
  const head = repo.edit("src/money.ts", "round", "floor").edit("src/tax.ts", "floor", "ceil").commit("Round");
  const agent = await scriptedAgent(({ input }) => verdict(input.spec.spec_id === CENTS ? "holds" : "unclear"));
  const { code, stdout } = await signalbox(repo.root, ["specs", "update", ...agent.flags]);
  expect([code, stored(repo, "meta").last_commit_hash]).toEqual([2, repo.base]);
  expect(stdout).toContain(`Unresolved\n- ${TAXED}: Why.`);
  expect(await drifts(repo)).toEqual([`${TAXED} content_changed`]);
  const second = await scriptedAgent(() => verdict("retire"));
  expect(await update(repo, second)).toMatchObject({ base_commit: head, specs: [{ spec_id: TAXED, action: "stale" }] });
  expect([second.jobs.length, stored(repo, "accepted").specs]).toEqual([1, {}]);
});

test("with no jobs allowed, anchors are mended and the rest is named", async () => {
  const repo = specRepo();
  repo.move("src/money.ts", "src/cash.ts").edit("src/cash.ts", "round", "floor").commit("Move");
  const result = await update(repo, { options: { agent: "host", maxJobs: 0 } });
  expect(result).toMatchObject({ complete: false, base_commit: repo.base, unresolved: [{ spec_id: CENTS }] });
  expect(await drifts(repo)).toEqual([`${CENTS} content_changed`]);
});

test("a spec that holds must follow its renamed definition, committed or not", async () => {
  const repo = specRepo().edit("src/money.ts", "toCents", "toMinor");
  const anchors = [{ file: "src/money.ts", symbols: ["toMinor"] }];
  const agent = await scriptedAgent(({ prompt }) =>
    verdict("holds", { quote: "Math.round(amount", anchors: prompt.includes("has no toCents") ? anchors : null }),
  );
  await update(repo, agent);
  expect(stored(repo, "specs")[0].anchors).toEqual(anchors);
  expect(await drifts(repo)).toEqual([]);
});

test("show gives the active specs of a file, follows a rename and marks drift", async () => {
  const repo = specRepo([
    spec("billing/intent/all", "src/money.ts"),
    centsSpec(),
    spec(TAXED, "src/tax.ts"),
    { ...spec("a/b/c", "src/money.ts"), state: "stale" },
  ]);
  repo.edit("src/money.ts", "EUR", "USD").commit("Use dollars");
  const { feature, specs } = await showSpecs({ cwd: `${repo.root}/src`, path: "money.ts" });
  expect(feature.feature_id).toBe("billing");
  expect(specs.map(({ spec_id, drifted }) => [spec_id, drifted])).toEqual([
    [CENTS, false],
    ["billing/intent/all", true],
  ]);
  repo.move("src/tax.ts", "src/vat.ts");
  expect((await signalbox(repo.root, ["specs", "show", "src/vat.ts"])).stdout).toContain(`The reason for ${TAXED}.`);
  await expect(showSpecs({ cwd: repo.root, path: "nothing.ts" })).rejects.toThrow("not in the repository");
});

test("render writes a guide in which a spec's text stays text, and replaces only its own files", async () => {
  const taxed = { ...spec(TAXED, "src/tax.ts"), summary: "Use `tax`, not <b>\n# it", relations: [CENTS] };
  const repo = specRepo([taxed, centsSpec()], { "README.md": "Mine.\n" });
  const { content, source_specs } = await renderSpecs({
    cwd: repo.root,
    feature: "Billing",
    output: "docs/billing.md",
  });
  expect([repo.read("docs/billing.md"), source_specs]).toEqual([content, [CENTS, TAXED]]);
  expect(content).toContain("- **Use `tax`, not \\<b\\> # it**");
  expect(content).toContain(`\`${TAXED}\` relates to this`);
  expect((await renderSpecs({ cwd: repo.root, output: "docs/billing.md" })).content).toContain("# A guide to ");
  await expect(renderSpecs({ cwd: repo.root, output: "README.md" })).rejects.toThrow("not a guide");
  await expect(renderSpecs({ cwd: repo.root, feature: "x" })).rejects.toThrow("The features are: billing.");
});
