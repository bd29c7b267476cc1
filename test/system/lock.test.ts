import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { isLocked, tryLock, withLock } from "../../src/system/lock.ts";
import { tempFolder } from "../support/repo.ts";

test("holders take turns, and leave nothing behind", async () => {
  const folder = join(tempFolder(), "lock");
  let total = 0;
  const add = async () => {
    const seen = total;
    await setImmediate();
    total = seen + 1;
  };
  await Promise.all(Array.from({ length: 6 }, () => withLock(folder, { activity: "adding" }, add)));
  expect(total).toBe(6);
  expect(existsSync(folder)).toBe(false);
});

test("a wait in vain names the holder and what it does", async () => {
  const folder = tempFolder();
  const held = tryLock(folder);
  await expect(withLock(folder, { activity: "filing", minutes: 0 }, async () => {})).rejects.toThrow(
    `Another signalbox process (${process.pid}) has been filing for over 0 minutes.`,
  );
  held.release();
  expect(await withLock(folder, { activity: "filing" }, async () => "done")).toBe("done");
});

test("a claim that a kill left empty holds nothing", () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "1"), "");
  expect(isLocked(folder)).toBe(true);
  const earlier = new Date(Date.now() - 3000);
  utimesSync(join(folder, "1"), earlier, earlier);
  expect(isLocked(folder)).toBe(false);
});
