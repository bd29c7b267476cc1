import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import manifest from "../../package.json";
import { check, init } from "../../src/index.ts";
import { configSchema } from "../../src/project/config-schema.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";

const PACKAGE = JSON.stringify({ scripts: { build: "tsc", test: "vitest" }, devDependencies: { vitest: "4" } });
const SKILLS = readdirSync("skills");
const statuses = ({ files }) => Object.fromEntries(files.map(({ path, status }) => [path, status]));
const configOf = (repo) => configSchema.parse(parse(repo.read("signalbox.yaml")));

test("offers to ignore the rounds of reviews, and then keeps their ledger tracked", async () => {
  const repo = createRepo({ "a.txt": "" });
  const run = (...flags) => signalbox(repo.root, ["init", "--skills", "none", ...flags]);
  expect((await run()).stdout).toContain("signalbox init --ignore-rounds");
  expect((await run("--ignore-rounds")).stdout).toMatch(/^(?!.*--ignore-rounds).*plans\/\.gitignore +created/s);
  repo.write({ "plans/topic/reviews/round-1/review.json": "{}", "plans/topic/reviews/rejected.json": "[]" });
  const untracked = repo.git("ls-files", "--others", "--exclude-standard", "plans");
  expect(untracked).toBe("plans/.gitignore\nplans/topic/reviews/rejected.json");
});

test("writes the config and both agents' skills at the root, and a second run changes nothing", async () => {
  const repo = createRepo({ "package.json": PACKAGE, "src/a.js": "" });
  const first = await signalbox(join(repo.root, "src"), ["init", "--json"]);
  expect([first.code, first.json().files.map(({ status }) => status)]).toEqual([0, Array(11).fill("created")]);
  expect(configOf(repo)).toEqual({ base_branch: "main", commands: { build: "npm run build", test: "npm run test" } });
  for (const folder of [".claude", ".agents"]) {
    for (const skill of SKILLS)
      expect(repo.read(`${folder}/skills/${skill}/SKILL.md`)).toBe(readFileSync(`skills/${skill}/SKILL.md`, "utf8"));
  }

  const times = () => first.json().files.map(({ path }) => statSync(join(repo.root, path)).mtimeMs);
  const before = times();
  const second = await signalbox(repo.root, ["init"]);
  expect([second.code, second.stdout, times()]).toEqual([0, expect.stringContaining("Nothing was changed."), before]);
  expect(await check({ cwd: repo.root })).toMatchObject({ complete: true, warnings: [], docs_checked: 0 });
});

test("keeps what is there, even if it is empty or no file", async () => {
  const own = { "signalbox.yaml": "", ".claude/skills/signalbox-scan/SKILL.md": "Mine." };
  const repo = createRepo({ ...own, ".claude/skills/signalbox-check/SKILL.md/x": "" });
  symlinkSync(
    "../../../elsewhere.md",
    join(repo.write({ ".claude/skills/signalbox-review/x": "" }).root, ".claude/skills/signalbox-review/SKILL.md"),
  );
  const result = await init({ cwd: repo.root, skills: ["claude"] });
  expect(Object.values(statuses(result))).toEqual(["kept", "kept", "created", "created", "kept", "kept"]);
  for (const [path, text] of Object.entries(own)) expect(repo.read(path)).toBe(text);
  expect([existsSync(join(repo.root, "elsewhere.md")), existsSync(join(repo.root, ".agents"))]).toEqual([false, false]);
});

test("a skill that git checked out with CRLF is unchanged", async () => {
  const path = ".agents/skills/signalbox-scan/SKILL.md";
  const repo = createRepo({ [path]: readFileSync("skills/signalbox-scan/SKILL.md", "utf8").replaceAll("\n", "\r\n") });
  expect(statuses(await init({ cwd: repo.root }))[path]).toBe("unchanged");
});

test("follows a link inside the repository, and writes nothing through one that leaves it", async () => {
  const shared = createRepo({ ".agents/skills/x": "", ".claude/x": "" });
  symlinkSync("../.agents/skills", join(shared.root, ".claude/skills"));
  expect(await init({ cwd: shared.root })).toMatchObject({ complete: true });
  expect(readdirSync(join(shared.root, ".agents/skills"))).toEqual([...SKILLS, "x"]);

  const [repo, outside] = [createRepo({ ".agents": "a file" }), tempFolder()];
  symlinkSync(outside, join(repo.root, ".claude"));
  const { code, stdout } = await signalbox(repo.root, ["init"]);
  expect([code, readdirSync(outside)]).toEqual([3, []]);
  expect(stdout).toMatch(/\.agents is not a folder.*\.claude leads outside the repository/s);
});

test("--dry-run and --skills none", async () => {
  const repo = createRepo({ a: "" });
  expect((await signalbox(repo.root, ["init", "--dry-run"])).stdout).toMatch(/signalbox\.yaml +would create/);
  expect(repo.git("status", "--porcelain")).toBe("");
  await signalbox(repo.root, ["init", "--skills", "none"]);
  expect([repo.git("status", "--porcelain"), configOf(repo)]).toEqual([
    "?? signalbox.yaml",
    { base_branch: "main", commands: null },
  ]);
  expect(await signalbox(repo.root, ["init", "--skills", "cursor"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Give claude, codex or none"),
  });
});

test.each(["1.10", "null", "release/#1"])(
  "the base branch is the remote's default, written as text: %s",
  async (name) => {
    const origin = createRepo({ a: "" });
    origin.git("checkout", "-b", name);
    const clone = new TestRepo();
    clone.git("clone", origin.root, ".");
    clone.git("checkout", "-b", "main");
    await init({ cwd: clone.root, skills: [] });
    expect(configOf(clone).base_branch).toBe(name);
  },
);

test("what keel's file sets is left to it, and a misnamed config is not hidden", async () => {
  const keel = "base_branch: develop\nknobs: { build_gate_cmd: make gate }\n";
  const repo = createRepo({ "package.json": PACKAGE, ".keel/project.yaml": keel });
  await init({ cwd: repo.root, skills: [] });
  expect(configOf(repo)).toEqual({ commands: { build: "npm run build" } });
  const misnamed = await init({ cwd: createRepo({ "signalbox.yml": "" }).root, skills: [] });
  expect(misnamed).toMatchObject({ complete: false, files: [] });
});

test.each(SKILLS)("%s is a short, valid Agent Skill", (skill) => {
  const text = readFileSync(`skills/${skill}/SKILL.md`, "utf8");
  const { name, description } = parse(text.split("---\n")[1]);
  expect([name, description]).toEqual([skill, expect.stringMatching(/^[^<>\n]{50,1024}$/)]);
  expect(text.split("\n").length).toBeLessThan(70);
});

test("the plugin has the package's version", () => {
  const read = (name) => JSON.parse(readFileSync(`.claude-plugin/${name}.json`, "utf8"));
  for (const { version } of [read("plugin"), ...read("marketplace").plugins]) expect(version).toBe(manifest.version);
});
