import { mkdirSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../../src/git/repository.ts";
import {
  findRounds,
  LEDGER_FILE,
  readRoundFile,
  readRounds,
  roundNumbers,
  writeRound,
} from "../../src/review/rounds.ts";
import { stateFolder } from "../../src/system/state-folder.ts";
import { createRepo } from "../support/repo.ts";
import { probe } from "./round/support.ts";
import { sampleFacts, sampleFinding } from "./samples.ts";

async function onBranch(options = {}) {
  const repo = createRepo({ "a.txt": "a" });
  repo.git("switch", "--quiet", "--create", "feat/Oven_Timer");
  return { repo, rounds: await findRounds(await openRepository(repo.root), options) };
}

test("a file in the place of the rounds' folder is named, with the remedy", async () => {
  const { rounds } = await onBranch({ out: "a.txt" });
  await expect(roundNumbers(rounds)).rejects.toThrow(/A file is in the way of the folder .*a\.txt\. .*--out/);
});

test("a round is read as it was written, beside rounds of the railroad procedure", async () => {
  const { repo, rounds } = await onBranch();
  repo.write({
    [`${rounds.path}/round-1/review.json`]: '{"dispositions": []}',
    [`${rounds.path}/${LEDGER_FILE}`]: "[]",
  });
  const written = await writeRound(
    rounds,
    sampleFacts({ round: 2, later: 1, findings: [sampleFinding({ later: 2 })] }),
  );
  expect(rounds.path).toBe("plans/feat-oven-timer/reviews");
  expect(await roundNumbers(rounds)).toEqual([1, 2]);
  expect(await readRounds(rounds)).toEqual([written]);
  expect(repo.read(`${rounds.path}/round-2/review.md`)).toMatch(/Funnel: 1 produced \/ 1 confirmed.*\n$/);
});

test("--out has the newest round at its top, and the record keeps a person's notes", async () => {
  const { repo, rounds } = await onBranch({ out: "out" });
  await writeRound(rounds, sampleFacts());
  repo.write({ "out/record.md": `Mine\n${repo.read("out/record.md")}Also mine\n` });
  await writeRound(rounds, sampleFacts({ round: 2, findings: [] }));
  expect(await readRoundFile(join(repo.root, "out/review.json"))).toMatchObject({ round: 2, clean: true });
  expect(repo.read("out/record.md")).toMatch(/^Mine\n.*## Round 1.*## Round 2.*Also mine\n$/s);
});

test("a damaged round names its line", async () => {
  const { repo, rounds } = await onBranch();
  await writeRound(rounds, sampleFacts());
  repo.edit(`${rounds.path}/round-1/review.json`, '"side": "head"', '"side": 3');
  await expect(readRounds(rounds)).rejects.toThrow(/review\.json:\d+: findings\.0\.side is missing or wrong/);
});

test("a stored round names no folder of this machine, and keeps its probe as it is", async () => {
  const { repo, rounds } = await onBranch();
  const checkout = join(stateFolder(), "runs/review-1/checkouts/a/tree");
  const evidence = `at file://${repo.root}/node_modules/x.js, ${checkout}/src/a.js and ${homedir()}/go/pkg`;
  const own = probe({ command: ["cat", `${homedir()}/x`] });
  await writeRound(rounds, sampleFacts({ findings: [sampleFinding({ evidence, probe: own })] }));
  const stored = repo.read(`${rounds.path}/round-1/review.json`);
  expect(stored).not.toContain(repo.root);
  expect(JSON.parse(stored).findings).toMatchObject([
    { evidence: "at node_modules/x.js, src/a.js and ~/go/pkg", probe: own },
  ]);
});

test("a round that cannot be written leaves nothing, and what a kill left takes no number", async () => {
  const { repo, rounds } = await onBranch();
  const unwritable = sampleFinding({ finding_id: "x".repeat(300), probe: probe() });
  await expect(writeRound(rounds, sampleFacts({ findings: [unwritable] }))).rejects.toThrow();
  expect(readdirSync(rounds.folder)).toEqual([]);

  mkdirSync(join(rounds.folder, "round-1"));
  repo.write({ [`${rounds.path}/.round-draft/review.md`]: "Half" });
  expect(await roundNumbers(rounds)).toEqual([]);
  await writeRound(rounds, sampleFacts());
  expect(readdirSync(rounds.folder).sort()).toEqual(["record.md", "round-1"]);
});
