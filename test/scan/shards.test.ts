import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";
import { CART, CONSENT, FILES, NO_USER, openShop, pick, SKIPS_FIRST } from "./support.ts";

async function shardedShop() {
  const shop = await openShop({
    files: { ...FILES, "web/cart.js": CART },
    findings: [SKIPS_FIRST, { ...NO_USER, paths: ["web/cart.js"] }],
  });
  const folder = tempFolder();
  const save = async (shard, options = {}, name = `${shard.replace("/", "-")}.json`) => {
    await shop.dry({ shard, save: join(folder, name), ...options });
    return join(folder, name);
  };
  return { ...shop, save };
}

test("shards share out the jobs and refute, and a merge with no agent files each finding once", async () => {
  const { repo, github, agent, issues } = await shardedShop();
  const onARunner = (args) => signalbox(repo.root, ["scan", ...args], { env: { SIGNALBOX_HOME: tempFolder() } });
  const shards = await Promise.all(
    [1, 2].map((i) => onARunner(["--shard", `${i}/2`, "--save", `${i}.json`, ...agent.flags])),
  );
  expect([pick(shards, "code"), github.requests]).toEqual([[[0], [0]], []]);
  expect(agent.jobs.map(({ role, input }) => input.area ?? role).sort()).toEqual([
    "refuter",
    "refuter",
    "root",
    "src",
    "web",
  ]);

  const merge = () => onARunner(["--merge", "2.json", "1.json", ...CONSENT, "--agent", "host", "--json"]);
  const first = await merge();
  expect(pick(first.json().opened, "file", "proof")).toEqual([
    ["web/cart.js", "read"],
    ["src/cart.js", "read"],
  ]);
  expect([first.code, first.json().areas.length]).toEqual([2, 3]);
  expect([(await merge()).code, (await issues()).length]).toEqual([0, 2]);
});

test("a merge refuses anything but the whole of one scan", async () => {
  const { repo, save, live, writes } = await shardedShop();
  const [one, two] = [await save("1/2"), await save("2/2")];
  const refuses = (merge, message) => expect(live({ merge })).rejects.toThrow(message);
  await refuses([one], "Missing shard: 2/2.");
  await refuses([one, one], "are both shard 1");
  await refuses([one, await save("2/2", { area: ["src"] }, "narrow.json")], "from different scans");
  await refuses([one, `${two}.absent`], "There is no file");
  await refuses([one, "package.json"], "this is not a saved shard");
  writeFileSync(`${two}.cut`, readFileSync(two, "utf8").slice(0, 300));
  await refuses([one, `${two}.cut`], "invalid JSON");

  const scanned = repo.git("rev-parse", "HEAD");
  repo.commit("Move on", { "README.md": "# Shop\n" });
  await refuses([one, await save("2/2", {}, "later.json")], "from different commits");
  await refuses([one, two], "The shards are from another commit");
  expect(writes()).toEqual([]);
  expect((await live({ merge: [one, two], at: scanned })).opened).toHaveLength(2);
});

test("a shard's open question leaves the merge incomplete, and a shard with no job is whole", async () => {
  const { script, report, save, dry } = await shardedShop();
  script.scanner = (job) => (job.input.area === "web" ? { files_reviewed: [], findings: [] } : report(job));
  const result = await dry({ merge: await Promise.all([1, 2, 3, 4].map((index) => save(`${index}/4`))) });
  expect(pick(result.not_checked, "what")).toEqual([["web/cart.js, in shard 3/4"]]);
  expect([pick(result.open_questions, "area"), result.would_open.length]).toEqual([[["web"]], 1]);
});
