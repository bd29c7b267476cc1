import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json";
import { connect, ISSUE, renamedRepo } from "../doors/support.ts";
import { AGREEABLE, claim, confirms, lanes, ONE_LANE, probe, regression } from "../review/round/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { startGitHub } from "../support/github.ts";
import { modelServer } from "../support/model-server.ts";
import { registryEnvironment } from "../support/programs.ts";
import { TestRepo } from "../support/repo.ts";

// Installing takes minutes and a registry, so only .ci/run does it. It lists the folder of each Node and its npm here.
const nodes = process.env.INSTALL_WITH?.split(delimiter) ?? [];
const MOST_MEGABYTES = 80;
const MINUTES = 60_000;

function run(bin, cwd, [program, ...args], env = {}) {
  // `npm test` leaves its own settings and our node_modules/.bin in the environment.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache|userconfig))/.test(name),
  );
  const PATH = [bin, ...process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"))].join(
    delimiter,
  );
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr, json: () => JSON.parse(stdout) });
    execFile(program, args, { cwd, env: { ...Object.fromEntries(inherited), PATH, ...env } }, done).stdin.end();
  });
}

test.runIf(process.env.TEST_EVERYTHING)("Node 20, 22 and 24 are there", async () => {
  const versions = await Promise.all(nodes.map((bin) => run(bin, ".", ["node", "--version"])));
  expect(versions.map(({ stdout }) => stdout.split(".")[0])).toEqual(expect.arrayContaining(["v20", "v22", "v24"]));
});

describe.runIf(nodes.length > 0)("installed outside the checkout", { timeout: 5 * MINUTES }, () => {
  const sources = {};
  let work;

  beforeAll(async () => {
    work = mkdtempSync(join(tmpdir(), "signalbox-install-"));
    const copy = new TestRepo(join(work, "source"));
    cpSync(".", copy.root, { recursive: true, filter: (path) => !/(^|\/)(node_modules|dist|\.git)$/.test(path) });
    copy.git("init");
    copy.commit("Copy the checkout");
    symlinkSync(resolve("node_modules"), join(copy.root, "node_modules"));
    const packed = await run(dirname(process.execPath), copy.root, [
      "npm",
      "pack",
      "--silent",
      "--pack-destination",
      work,
    ]);
    // The README installs "$(npm pack --silent)", so the build may print nothing there.
    expect(packed).toMatchObject({ code: 0, stdout: `signalbox-${manifest.version}.tgz\n` });
    sources["npm pack"] = join(work, packed.stdout.trim());
    sources["a git URL"] = `git+file://${copy.root}`;
  }, 5 * MINUTES);

  afterAll(() => rmSync(work, { recursive: true, force: true }), 10 * MINUTES);

  describe.each(nodes.flatMap((bin) => ["npm pack", "a git URL"].map((source) => [source, bin])))(
    "from %s, with %s",
    (source, bin) => {
      let app;
      let installing;
      const program = () => join(app.root, "node_modules/.bin/signalbox");
      const signalbox = (repo, args, env?) => run(bin, repo.root, [program(), ...args], env);

      beforeAll(async () => {
        app = new TestRepo(mkdtempSync(join(work, "app-"))).write({ "package.json": '{"type":"module"}' });
        const install = ["npm", "install", "--no-audit", "--no-fund", "--no-update-notifier", sources[source]];
        installing = await run(bin, app.root, install, { ...registryEnvironment(), npm_config_prefer_offline: "true" });
      }, 15 * MINUTES);

      afterAll(() => rmSync(app.root, { recursive: true, force: true }), 10 * MINUTES);

      test("gives no warning, and is small", async () => {
        expect([installing.code, installing.stderr.match(/.*(?:signalbox|EBADENGINE|deprecated).*/g)]).toEqual([
          0,
          null,
        ]);
        const kilobytes = Number.parseInt((await run(bin, app.root, ["du", "-sk", "node_modules"])).stdout, 10);
        console.log(`${((kilobytes * 1024) / 1e6).toFixed(1)} MB installed`);
        expect((kilobytes * 1024) / 1e6).toBeLessThan(MOST_MEGABYTES);
        const shipped = [".claude-plugin", "LICENSE", "dist", "docs", "schemas", "skills"];
        expect(readdirSync(join(app.root, "node_modules/signalbox"))).toEqual(expect.arrayContaining(shipped));
        expect(app.read("node_modules/signalbox/dist/THIRD-PARTY-LICENCES.txt")).toContain("== @octokit/core");
      });

      test("check, recheck --from and init", async () => {
        const repo = renamedRepo().write({ "issue.json": JSON.stringify(ISSUE) });
        const checked = await signalbox(repo, ["check", "--json"]);
        expect([checked.code, checked.stderr, checked.json().docs[0].renamed_to]).toEqual([
          2,
          "",
          expect.stringContaining("sumLines"),
        ]);
        const rechecked = await signalbox(repo, ["recheck", "--from", "issue.json", "--json"]);
        expect([rechecked.code, rechecked.stderr, rechecked.json().results[0].class]).toEqual([2, "", "ambiguous"]);
        expect((await signalbox(repo, ["init"])).code).toBe(0);
        expect(repo.read(".claude/skills/signalbox-scan/SKILL.md")).toBe(
          readFileSync("skills/signalbox-scan/SKILL.md", "utf8"),
        );
      });

      test("a scripted review proves its finding", async () => {
        const agent = await scriptedAgent({
          ...AGREEABLE,
          lane: lanes({ critical: [claim()] }),
          refuter: confirms(probe()),
        });
        const reviewed = await signalbox(regression(), ["review", "--json", ...ONE_LANE, ...agent.flags]);
        expect(reviewed).toMatchObject({ code: 2, stderr: expect.not.stringContaining("(node:") });
        expect(reviewed.json().findings).toMatchObject([
          { proof: "executed", origin: "introduced", fingerprint: { definition: expect.stringContaining("mean") } },
        ]);
      });

      test("the bundled GitHub client and model clients, and the MCP server", async () => {
        const [repo, github] = [regression(), await startGitHub()];
        await github.api("POST", "issues", { title: "Slow", body: "It is slow." });
        expect((await signalbox(repo, ["recheck", "1"], github.env)).code).toBe(0);

        const { url } = await modelServer(() => ({
          tool: "answer",
          input: { files_reviewed: ["src/stats.js"], notes: "", findings: [] },
        }));
        for (const env of [
          { OPENAI_BASE_URL: `${url}/v1` },
          { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "made-up" },
        ]) {
          const flags = ["review", "--json", ...ONE_LANE, "--agent", "api", "--model", "mock"];
          expect((await signalbox(regression(), flags, env)).json()).toMatchObject({ complete: true, clean: true });
        }

        const { call } = await connect(renamedRepo().root, [], [join(bin, "node"), program()]);
        expect((await call("check")).docs).toHaveLength(1);
      });

      test("the library's examples run", async () => {
        const [checking, hosting] = [...readFileSync("docs/library.md", "utf8").matchAll(/```js\n(.*?)```/gs)].map(
          ([, code]) => code,
        );
        app.write({
          "checking.js": checking.replace("path/to/repo", renamedRepo().root),
          "hosting.js": `const askYourModel = ({ input }) => JSON.stringify({ files_reviewed: input.files, notes: "", findings: [] });\n${hosting}`,
        });
        expect((await run(bin, app.root, ["node", "checking.js"])).stdout).toMatch(/^README\.md:1 .*sumLines/);
        expect((await run(bin, regression().root, ["node", join(app.root, "hosting.js")])).stdout).toBe("APPROVE\n");
      });

      // The types depend on how the package was built, and not on the Node that runs the compiler.
      test.runIf(bin === nodes[0])("its types hold", async () => {
        app.write({
          "typed.ts": `import { check, recover, review } from "signalbox";
          const line: number | undefined = (await check()).docs[0]?.line;
          const record: string | null = (await recover({ task: "1" })).record;
          const end = await review({ onProgress: ({ progress }) => progress.done });
          // @ts-expect-error: only a finished run has a result
          end.result;`,
        });
        const types = ["--types", "node", "--typeRoots", resolve("node_modules/@types")];
        const tsc = [
          resolve("node_modules/.bin/tsc"),
          "--noEmit",
          "--strict",
          "--module",
          "nodenext",
          ...types,
          "typed.ts",
        ];
        expect(await run(bin, app.root, tsc)).toMatchObject({ code: 0, stdout: "" });
      });
    },
  );
});
