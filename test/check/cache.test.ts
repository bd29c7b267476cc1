import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { check } from "../../src/index.ts";
import { Cache, pruneCache } from "../../src/system/cache.ts";
import { createRepo, tempFolder } from "../support/repo.ts";
import { fn, renamedAfter, stale } from "./support.ts";

const RENAMED = ["README.md:1 symbol parseConfig → loadConfig"];
const cacheFolder = () => join(process.env.SIGNALBOX_HOME, "facts");
const cacheFiles = () =>
  readdirSync(cacheFolder(), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

test("worktrees share one cache, which a second run only reads and --no-cache leaves alone", async () => {
  const repo = renamedAfter({ "README.md": "`parseConfig`\n" });
  expect(await stale(repo, { cache: false })).toEqual(RENAMED);
  expect(readdirSync(process.env.SIGNALBOX_HOME)).toEqual([]);

  await stale(repo);
  const written = cacheFiles();
  const linked = join(tempFolder(), "linked");
  repo.git("worktree", "add", "--quiet", "--detach", linked);

  expect(await stale({ root: linked })).toEqual(RENAMED);
  expect([written.length > 0, cacheFiles()]).toEqual([true, written]);
});

test("a damaged cache, one that cannot be written, and runs at the same time change no result", async () => {
  const repo = renamedAfter({ "README.md": "`parseConfig`\n" });
  expect(await Promise.all([stale(repo), stale(repo), stale(repo)])).toEqual([RENAMED, RENAMED, RENAMED]);

  for (const file of cacheFiles())
    writeFileSync(file, readFileSync(file, "latin1").replaceAll("Config", "Confix"), "latin1");
  expect(await stale(repo)).toEqual(RENAMED);
  for (const [index, file] of cacheFiles().entries()) truncateSync(file, index * 3);
  expect(await stale(repo)).toEqual(RENAMED);

  vi.stubEnv("SIGNALBOX_HOME", join(repo.root, "README.md", "home"));
  expect(await stale(repo)).toEqual(RENAMED);
});

test("many small runs are joined without loss, and what is not used is pruned", () => {
  const table = { name: "numbers" };
  for (let run = 0; run < 30; run++) {
    const cache = new Cache("shelf");
    cache.set(table, `key ${run}`, run);
    cache.save();
  }
  const cache = new Cache("shelf");
  expect(Array.from({ length: 30 }, (_, run) => cache.get(table, `key ${run}`))).toEqual([...Array(30).keys()]);
  expect(cacheFiles().length).toBeLessThan(13);

  expect(pruneCache({})).toBe(0);
  utimesSync(join(cacheFolder(), readdirSync(cacheFolder())[0]), 0, 0);
  expect([pruneCache({}) > 0, cacheFiles()]).toEqual([true, []]);
});

const THINGS = 4;
const thing = fc.nat(THINGS - 1);
const move = fc.record({
  act: fc.constantFrom("rename", "rename", "move", "delete", "retune", "document", "document", "reword"),
  thing,
});
const step = fc.record({ moves: fc.array(move, { minLength: 1, maxLength: 2 }), beside: fc.option(move) });

/** Each thing is a source file with a function and a constant, and a page of its own. */
function createWorld() {
  const things = Array.from({ length: THINGS }, (_, id) => ({
    id,
    turn: 0,
    path: `src/part${id}.ts`,
    name: `readPart${id}`,
    limit: 3,
  }));
  const source = ({ id, name, limit }) => `${fn(name, id)}export const LIMIT_${id} = ${limit};\n`;
  const passage = ({ id, name, path, limit }) =>
    `Call \`${name}\` first.\n\nIt is in \`${path}\`.\n\n\`LIMIT_${id}\` is ${limit}.\n\n`;
  const repo = createRepo(
    Object.fromEntries(
      things.flatMap((one) => [
        [one.path, source(one)],
        [`page${one.id}.md`, passage(one)],
      ]),
    ),
  );
  const apply = ({ act, thing: id }, seen = things[id]) => {
    const [one, page] = [things[id], `page${id}.md`];
    if (act === "document") return repo.write({ [page]: `${repo.read(page)}Again, ${++one.turn}: ${passage(seen)}` });
    if (act === "reword") return repo.write({ [page]: repo.read(page).replace("first", `early (${++one.turn})`) });
    if (one.isGone) return repo;
    repo.write({ [one.path]: null });
    one.turn++;
    if (act === "rename") one.name = `loadPart${id}Take${one.turn}`;
    if (act === "move") one.path = `lib${one.turn}/part${id}.ts`;
    if (act === "retune") one.limit += 10;
    one.isGone = act === "delete";
    return one.isGone ? repo : repo.write({ [one.path]: source(one) });
  };
  return { repo, things, apply };
}

test("over random histories, cached, uncached and ranged runs agree", async () => {
  let findings = 0;
  const agree = async (steps) => {
    const { repo, things, apply } = createWorld();
    // Enough for the history itself to be cached.
    const input = Array.from(
      { length: 40 },
      (_, n) =>
        `commit refs/heads/main\ncommitter T <t@example.com> ${1772366400 + n} +0000\ndata 0\n${n === 0 ? "from refs/heads/main^0\n" : ""}`,
    ).join("");
    execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input });
    const all = ({ docs, possible, suppressed }) => [...docs, ...possible, ...suppressed];
    for (const { moves, beside } of steps) {
      const [base, before] = [repo.git("rev-parse", "HEAD"), structuredClone(things)];
      for (const one of moves) apply(one).commit(one.act);
      const middle = repo.git("rev-parse", "HEAD");
      if (beside) {
        repo.git("switch", "--quiet", "-C", "topic", base);
        const { name, path } = before[beside.thing];
        repo.commit("Document", { [`beside-${middle}.md`]: `Use \`${name}\`.\n\nSee \`${path}\`.\n` });
        repo.git("switch", "--quiet", "main");
        repo.merge("topic");
      }
      const options = { cwd: repo.root, at: "HEAD" };
      const whole = await check({ ...options, cache: false });
      expect(await check(options)).toEqual(whole);

      const inRange = new Set(repo.git("rev-list", `${base}..HEAD`).split("\n"));
      expect(all(await check({ ...options, since: base }))).toEqual(
        all(whole).filter(({ commit }) => inRange.has(commit)),
      );
      if (beside)
        expect((await check({ ...options, since: middle })).docs).toEqual(
          whole.docs.filter(({ file }) => file.includes(middle)),
        );
      findings += whole.docs.length;
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 4 }), agree), {
    numRuns: Number(process.env.RUNS ?? 4),
  });
  expect(findings).toBeGreaterThan(10);
});
