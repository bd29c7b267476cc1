import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { init } from "../../src/index.ts";
import { installed, newUser } from "../doors/hosts.ts";
import { tempFolder } from "../support/repo.ts";
import { shop } from "./support.ts";

const claude = {
  name: "claude",
  args: ["-p", "Rename parseCart", "--allowedTools", "Bash", "--permission-mode", "dontAsk"],
  shell: (command) => ({ tool: "Bash", input: { command } }),
};

// Codex runs a project's hooks once its user has approved them in the terminal. The flag stands for that approval.
const codex = {
  name: "codex",
  args: ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", "Rename parseCart"],
  shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
};

/** A model that renames a function and stops. It mends a page only if it is told the page and the new name. */
const renamer =
  ({ shell }) =>
  ({ text, toolResults }) => {
    const [, from, to, page] = /(\w+)(?:\(\))?\\" is now \\"(\w+).*?([\w.]+\.md):3/.exec(text) ?? [];
    if (toolResults.length === 0) return shell("sed -i s/parseCart/readBasket/ src/cart.js");
    return page && toolResults.length === 1 ? shell(`sed -i s/${from}/${to}/ ${page}`) : { text: "I renamed it." };
  };

async function expectMended(repo, agent, prepare = async (_run) => {}) {
  const { run, requests } = await newUser(repo, renamer(agent));
  await prepare(run);
  expect(await run(agent.name, ...agent.args)).toMatchObject({ code: 0, stdout: "I renamed it.\n" });
  expect(repo.read("README.md")).toContain("`readBasket()`");
  expect(requests.map(({ toolResults }) => toolResults.length)).toEqual([0, 1, 1, 2]);
  const { checks } = JSON.parse((await run("signalbox", "doctor", "--json")).stdout);
  expect(checks.find(({ name }) => name === "hooks").status).not.toBe("warning");
}

describe.runIf(installed).each([claude, codex])("$name", (agent) => {
  test("is sent back after renaming a documented function, mends the doc, and stops", async () => {
    const repo = shop();
    await init({ cwd: repo.root, skills: [], hooks: true });
    await expectMended(repo, agent);
  });

  test("hears that it is going in circles, from the project's own copy of signalbox", async () => {
    const repo = shop({ "check.js": "require('left-pad')", ".gitignore": "node_modules" });
    symlinkSync(process.cwd(), join(repo.write({ "node_modules/.keep": "" }).root, "node_modules/signalbox"));
    await init({ cwd: repo.root, skills: [], hooks: true });
    const { run, requests } = await newUser(repo, ({ text, toolResults }) =>
      text.includes("going in circles") || toolResults.length > 5 ? { text: "I stop." } : agent.shell("node check.js"),
    );
    await run(agent.name, ...agent.args);
    expect(requests.at(-1).text).toMatch(/going in circles.*left-pad/);
  });
});

test.runIf(installed)("the plugin brings the hook", async () => {
  const plugin = tempFolder();
  for (const path of ["skills", ".claude-plugin"]) cpSync(path, join(plugin, path), { recursive: true });
  await expectMended(shop(), claude, async (run) => {
    await run("claude", "plugin", "marketplace", "add", plugin);
    await run("claude", "plugin", "install", "signalbox@signalbox");
  });
});
