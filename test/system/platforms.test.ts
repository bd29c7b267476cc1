import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { isolatedGit } from "../../src/runs/checkout.ts";
import { runFolders } from "../../src/runs/store.ts";
import { findExecutable } from "../../src/system/executables.ts";
import { runProcess, shellCommand } from "../../src/system/process.ts";
import { stateFolder } from "../../src/system/state-folder.ts";
import { demoRepo, inRun } from "../runs/support.ts";
import { TestRepo, tempFolder } from "../support/repo.ts";

const onWindows = process.platform === "win32";

/** Puts a script in front of the real git. */
function wrapGit(lines) {
  const bin = tempFolder();
  writeFileSync(join(bin, "git"), `#!/bin/sh\n${lines}\nexec '${findExecutable("git").path}' "$@"`, { mode: 0o755 });
  vi.stubEnv("PATH", bin + delimiter + process.env.PATH);
}

test("a shell line with quotes reaches the shell as it was written", async () => {
  expect(shellCommand('pytest -k "a or b"', "win32")).toEqual({
    words: ["cmd.exe", "/d", "/s", "/c", '"pytest -k "a or b""'],
    verbatim: true,
  });
  const { words, verbatim } = shellCommand(`"${process.execPath}" -p "process.argv[1]" "a or b"`);
  expect((await runProcess(words, { cwd: tempFolder(), verbatim })).stdout.trim()).toBe("a or b");
});

test.skipIf(onWindows)(
  "the state folder has no space, and runs under Application Support are still found",
  async () => {
    const home = tempFolder();
    const former = join(home, "Library/Application Support/signalbox/runs/review-20260101-abcdef");
    mkdirSync(former, { recursive: true });
    for (const [name, value] of Object.entries({ HOME: home, SIGNALBOX_HOME: "", XDG_STATE_HOME: "" }))
      vi.stubEnv(name, value);
    expect(stateFolder()).toBe(join(home, ".local/state/signalbox"));
    expect(await runFolders()).toContain(former);
  },
);

test.skipIf(onWindows)("git 2.31, which has no GIT_CONFIG_GLOBAL, reads none of the user's config either", async () => {
  const home = new TestRepo().write({ ".gitconfig": "[user]\nname = Leaked\n" });
  vi.stubEnv("HOME", home.root);
  wrapGit('test "$GIT_CONFIG_GLOBAL" = /dev/null || exit 9; unset GIT_CONFIG_GLOBAL');
  expect(await isolatedGit(home.root).run(["config", "--default=none", "user.name"])).toBe("none\n");
});

test("git works in a checkout when new repositories use reftable", async () => {
  const repo = demoRepo();
  vi.stubEnv("GIT_DEFAULT_REF_FORMAT", "reftable");
  const log = await inRun(repo, ({ workspace, commit }) =>
    workspace.withCheckout(commit, async ({ path }) => new TestRepo(path).git("log", "--format=%s")),
  );
  expect(log).toBe("Start");
});
