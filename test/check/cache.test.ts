import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { check } from "../../src/index.ts";
import { Cache, pruneCache } from "../../src/system/cache.ts";
import { blocking } from "../recheck/support.ts";
import { signalbox } from "../support/cli.ts";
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

test("over its size limit, the cache loses the repository that was used longest ago", () => {
  const save = (shelf) => {
    const cache = new Cache(shelf);
    cache.set({ name: "numbers" }, "key", 1);
    cache.save();
  };
  const isKept = (shelf) => new Cache(shelf).get({ name: "numbers" }, "key") === 1;
  for (const [age, shelf] of ["old", "recent"].entries()) {
    save(shelf);
    const folder = readdirSync(cacheFolder())
      .map((name) => join(cacheFolder(), name))
      .find((one) => readdirSync(one).length === 1);
    // A sparse file takes no room on the disk.
    writeFileSync(join(folder, "large"), "");
    truncateSync(join(folder, "large"), 300 * 2 ** 20);
    utimesSync(folder, age + 1, age + 1);
  }
  save("new");
  expect(["old", "recent", "new"].map(isKept)).toEqual([false, true, true]);
});

test("runs clean prunes the cache, and recheck --no-cache leaves it empty", async () => {
  const repo = renamedAfter({ "README.md": "`parseConfig`\n" });
  const clean = async (...args) =>
    (await signalbox(repo.root, ["runs", "clean", "--json", ...args])).json().cache_bytes;
  await stale(repo);
  expect(await clean()).toBe(0);
  utimesSync(join(cacheFolder(), readdirSync(cacheFolder())[0]), 0, 0);
  expect([(await clean("--dry-run")) > 0, cacheFiles().length > 0]).toEqual([true, true]);
  expect([(await clean()) > 0, cacheFiles()]).toEqual([true, []]);

  const signals = ["symbol-missing parseConfig → loadConfig"];
  expect([await blocking(repo, "`parseConfig` fails", { cache: false }), cacheFiles()]).toEqual([signals, []]);
  expect([await blocking(repo, "`parseConfig` fails"), cacheFiles().length > 0]).toEqual([signals, true]);
});

/** Each of them changes a file. The dates are fixed, and so are the ids. */
function addCommits(repo, count, first) {
  const commits = Array.from({ length: count }, (_, n) => {
    const text = `export const step = ${first + n};\n`;
    const head = `commit refs/heads/main\ncommitter T <t@example.com> ${1772366400 + first + n} +0000\ndata 0\n`;
    return `${head}${n === 0 ? "from refs/heads/main^0\n" : ""}M 100644 inline src/step.ts\ndata ${text.length}\n${text}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input: commits.join("") });
  repo.git("reset", "--quiet", "--hard");
}

test("a long history that was cached gives the same result after it has grown, or with other sources left out", async () => {
  const repo = createRepo({
    "src/config.ts": fn("parseConfig"),
    "lib/mail.ts": fn("sendMail", 2),
    "README.md": "`parseConfig`\n\n`sendMail`\n",
  });
  addCommits(repo, 300, 0);
  repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Split config loading");
  addCommits(repo, 300, 300);
  expect(await stale(repo)).toEqual(RENAMED);

  repo.edit("lib/mail.ts", "sendMail", "postMail").commit("Post");
  addCommits(repo, 300, 600);
  repo.write({ "signalbox.yaml": "check:\n  exclude_source: [lib]\n" });
  expect(await stale(repo)).toEqual(RENAMED);
  repo.write({ "signalbox.yaml": null });
  expect(await stale(repo)).toEqual([...RENAMED, "README.md:3 symbol sendMail → postMail"]);
  expect(await check({ cwd: repo.root })).toEqual(await check({ cwd: repo.root, cache: false }));
});

test("enough code to be parsed on two threads gives each name its successor", async () => {
  const parts = Array.from({ length: 12 }, (_, part) => part);
  const filler = `// ${"padding ".repeat(20)}\n`.repeat(300);
  const sources = (verb) =>
    Object.fromEntries(parts.map((n) => [`src/part${n}.ts`, filler + fn(`${verb}Part${n}`, n)]));
  const repo = createRepo({ ...sources("read"), "README.md": parts.map((n) => `\`readPart${n}\`\n`).join("") });
  repo.commit("Rename", sources("load"));
  const { docs } = (await signalbox(repo.root, ["check", "--json"])).json();
  expect(docs.map(({ renamed_to }) => renamed_to)).toEqual(parts.map((n) => `loadPart${n}`));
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
    addCommits(repo, 40, 0);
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
