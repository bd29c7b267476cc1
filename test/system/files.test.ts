import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeInside } from "../../src/system/files.ts";
import { temporaryPrefix } from "../../src/system/leftovers.ts";
import { TestRepo } from "../support/repo.ts";

test("a write clears what a dead process left, and nothing else", async () => {
  const live = `.${temporaryPrefix()}aa`;
  const dead = live.replace(`-${process.pid}-`, `-${spawnSync("git", ["--version"]).pid}-`);
  const elsewhere = ".signalbox-000000-1-aa";
  const folder = new TestRepo().write({ [live]: "", [dead]: "", [elsewhere]: "", "page.md.20261225": "" });
  await writeInside(folder.root, "page.md", "new");
  expect(readdirSync(folder.root).sort()).toEqual([live, elsewhere, "page.md", "page.md.20261225"].sort());
});

test.skipIf(process.platform === "win32")("a replaced file keeps its mode, and a link to it stays a link", async () => {
  const folder = new TestRepo().write({ "run.sh": "old" });
  chmodSync(join(folder.root, "run.sh"), 0o775);
  symlinkSync("run.sh", join(folder.root, "link"));
  await writeInside(folder.root, "link", "new");
  expect([folder.read("run.sh"), statSync(join(folder.root, "run.sh")).mode & 0o777]).toEqual(["new", 0o775]);
  expect(lstatSync(join(folder.root, "link")).isSymbolicLink()).toBe(true);
});
