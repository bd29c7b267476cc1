import { expect, test } from "vitest";
import { recheck } from "../../src/recheck/recheck.ts";
import { signalbox } from "../support/cli.ts";
import { CART, openShop, pick } from "./support.ts";

/** Older than the issue, as a commit is that was merged after the scan. By its date, the issue would have seen it. */
const BEFORE = "2020-01-01T00:00:00Z";
const FIXED = CART.replace("i = 1", "i = 0");

async function scannedShop() {
  const shop = await openShop({ isPrivate: false });
  const { commit, opened } = await shop.live();
  const check = async (number = 1) => (await recheck({ cwd: shop.repo.root, issues: [number] })).results[0];
  return { ...shop, commit, issue: opened[0], check };
}

test("recheck starts from the scanned commit, and follows the cited code until it changes", async () => {
  const { repo, commit, check } = await scannedShop();
  expect(await check()).toMatchObject({ class: "clean", base_commit: commit });

  const moved = `export function count(items) {\n  for (let i = 1; i < items.length; i++) {}\n}\n${CART}`;
  repo.commit("Count", { "src/cart.js": moved }, BEFORE);
  const intact = await check();
  expect([intact.class, intact.base_commit]).toEqual(["informative", commit]);
  expect(intact.signals[0].description).toContain("the cited code is unchanged, at src/cart.js:6");

  const fix = repo.commit("Start at 0", { "src/cart.js": moved.replace(CART, FIXED) }, BEFORE);
  repo.commit("Comment", { "src/cart.js": `// Carts.\n${repo.read("src/cart.js")}` }, BEFORE);
  const { code, stdout } = await signalbox(repo.root, ["recheck", "1"]);
  expect(stdout).toContain(`the code that the scan cited at src/cart.js:3 was changed in ${fix.slice(0, 7)}`);
  expect(code).toBe(2);
});

test("a renamed file and function are named, and an edit after the rename is found", async () => {
  const { repo, check } = await scannedShop();
  repo.move("src/cart.js", "src/basket.js").commit("Rename the file", {}, BEFORE);
  expect(pick((await check()).signals.slice(1), "kind", "renamed_to")).toEqual([["path-missing", "src/basket.js"]]);
  repo.edit("src/basket.js", "total", "subtotal").commit("Rename the function", {}, BEFORE);
  const fix = repo.edit("src/basket.js", "i = 1", "i = 0").commit("Start at 0", {}, BEFORE);
  const { signals } = await check();
  expect(pick(signals, "name", "renamed_to")).toContainEqual(["total", "subtotal"]);
  expect(signals.at(-1)).toMatchObject({ kind: "code-changed", commit: fix });
});

test("a stranger's marker is not used, nor one whose commit the checkout lacks", async () => {
  const { repo, github, commit, issue, check } = await scannedShop();
  const head = repo.commit("Start at 0", { "src/cart.js": FIXED }, BEFORE);
  await github.api("POST", "issues", { title: issue.title, body: issue.body }, "outsider");
  expect((await check(2)).base_commit).toBe(head);

  await github.api("POST", "issues", { title: issue.title, body: issue.body.replace(commit, "0".repeat(40)) });
  const { results, warnings } = await recheck({ cwd: repo.root, issues: [3] });
  expect([results[0].base_commit, warnings]).toEqual([head, [expect.stringContaining("lacks 000000000000")]]);
});
