import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { init } from "../../src/index.ts";
import { checkHooks, HOOK_HOSTS } from "../../src/setup/hooks.ts";
import { readHookFaults } from "../../src/system/hook-log.ts";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";
import { conversationIn, shop } from "./support.ts";

const QUIET = { code: 0, stdout: "", stderr: "" };

describe("signalbox hook", () => {
  test("blocks a stop with the only keys that Codex allows, and exits 0", async () => {
    const repo = shop().edit("src/cart.js", "parseCart", "readBasket");
    const result = await signalbox(repo.root, ["hook"], { input: `\ufeff${conversationIn(repo).input("Stop")}\r\n` });
    expect([result.code, result.json()]).toEqual([
      0,
      { decision: "block", reason: expect.stringMatching(/readBasket/) },
    ]);
  });

  test("loads no parser of flags, schemas or YAML when it has nothing to say", async () => {
    const repo = shop({ "signalbox.yaml": "base_branch: main\n" });
    const refuse = `export async function load(url, context, next) {
      const loaded = await next(url, context);
      if (/ZodError|CommanderError|YAMLParseError/.test(loaded.source)) throw new Error(url);
      return loaded;
    }`;
    const register = `import { register } from "node:module"; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(refuse)}`)})`;
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(register)}` };
    const input = conversationIn(repo).input("PostToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
    expect(await signalbox(repo.root, ["hook"], { input, env })).toMatchObject(QUIET);
    expect(readHookFaults()).toEqual([]);
  });

  test("never blocks on bad input or outside a repository, and doctor shows why", async () => {
    const repo = shop();
    for (const input of ['{"hook_event_name": "Sto', conversationIn({ root: tempFolder() }).input("Stop")]) {
      expect(await signalbox(repo.root, ["hook", "--unknown"], { input })).toMatchObject(QUIET);
    }
    expect(await checkHooks(repo.root)).toMatchObject({
      status: "warning",
      detail: expect.stringMatching(/^2 faults.*not in a git repository.*not a hook event/),
    });
  });

  test("a broken config silences it, and is logged once", async () => {
    const repo = shop({ "signalbox.yaml": "hooks: [" }).edit("src/cart.js", "parseCart", "readBasket");
    const { send } = conversationIn(repo);
    expect([await send("Stop"), await send("Stop"), await send("PreCompact")]).toEqual(["", "", ""]);
    expect(readHookFaults()).toMatchObject([{ message: expect.stringContaining("signalbox.yaml:1") }]);
  });
});

test("the plugin has the events that init gives Claude Code, however it is installed", () => {
  const read = (name) => JSON.parse(readFileSync(`.claude-plugin/${name}.json`, "utf8"));
  expect(read("plugin").hooks).toEqual(read("marketplace").plugins[0].hooks);
  expect(Object.keys(read("plugin").hooks).sort()).toEqual(HOOK_HOSTS[0].events.toSorted());
});

describe("init --hooks", () => {
  const [CLAUDE, CODEX] = [".claude/settings.json", ".codex/hooks.json"];
  const set = async (repo, hooks, more = {}) => {
    const { files, not_checked } = await init({ cwd: repo.root, skills: [], hooks, removeHooks: !hooks, ...more });
    return { ...Object.fromEntries(files.map(({ path, status }) => [path, status])), not_checked };
  };
  const THEIRS = { permissions: { allow: ["Bash(ls)"] }, hooks: { Stop: [{ hooks: [{ command: "say café" }] }] } };
  const json = (indent) => `${JSON.stringify(THEIRS, null, indent)}\n`;

  test.each([
    ["two spaces", json(2)],
    ["tabs, CRLF and a byte order mark", `\ufeff${json("\t").replaceAll("\n", "\r\n")}`],
  ])("keeps settings saved with %s, changes nothing the second time, and is undone", async (_how, saved) => {
    const repo = shop({ [CLAUDE]: saved });
    expect(await set(repo, true, { dryRun: true })).toMatchObject({ [CLAUDE]: "updated", [CODEX]: "created" });
    expect(repo.git("status", "--porcelain")).toBe("");
    await set(repo, true);
    const { permissions, hooks } = JSON.parse(repo.read(CLAUDE).trim());
    expect([permissions, hooks.Stop[0], hooks.Stop[1].hooks[0].command]).toEqual([
      THEIRS.permissions,
      THEIRS.hooks.Stop[0],
      "signalbox hook",
    ]);
    expect(Object.keys(JSON.parse(repo.read(CODEX)).hooks)).not.toContain("PostToolUseFailure");
    expect((await checkHooks(repo.root)).status).toBe("ok");
    expect(await set(repo, true)).toMatchObject({ [CLAUDE]: "unchanged", [CODEX]: "unchanged" });
    expect(await set(repo, false)).toEqual({ [CLAUDE]: "updated", [CODEX]: "removed", not_checked: [] });
    expect([repo.read(CLAUDE), existsSync(join(repo.root, ".codex"))]).toEqual([saved, false]);
  });

  test("knows its own command behind npx, and starts a project's own copy without npx", async () => {
    const group = { hooks: [{ command: "npx signalbox hook" }, { command: "make lint && signalbox hook" }] };
    const repo = shop({
      [CLAUDE]: JSON.stringify({ hooks: { Stop: [group] } }),
      "node_modules/signalbox/dist/cli.js": "",
    });
    await set(repo, true);
    const { Stop, PostToolUse } = JSON.parse(repo.read(CLAUDE)).hooks;
    expect([Stop, PostToolUse[0].hooks[0].command]).toEqual([[group], expect.stringMatching(/^node .*cli\.js" hook$/)]);
    await set(repo, false);
    expect(JSON.parse(repo.read(CLAUDE))).toEqual({ hooks: { Stop: [{ hooks: [group.hooks[1]] }] } });
  });

  test.each([
    ['{\n  "hooks": {},\n}', /settings\.json:3: invalid JSON/],
    ['{\n  "hooks": { "Stop": {} }\n}', /settings\.json:2: hooks\.Stop must be a list/],
  ])("leaves %j alone, and says why", async (saved, why) => {
    const repo = shop({ [CLAUDE]: saved });
    expect(await set(repo, true)).toMatchObject({
      [CODEX]: "created",
      not_checked: [{ why: expect.stringMatching(why) }],
    });
    expect(repo.read(CLAUDE)).toBe(saved);
  });
});
