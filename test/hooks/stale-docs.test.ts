import { expect, test } from "vitest";
import { retryRepo } from "../check/prose-support.ts";
import { conversationIn, shop } from "./support.ts";

const rename = (repo) => repo.edit("src/cart.js", "parseCart", "readBasket");
const renameTax = (repo) => repo.edit("src/tax.js", "addTax", "withVat");
const STALE = /parseCart.* is now .*readBasket.*README\.md:3/;

async function begun(repo) {
  const conversation = conversationIn(repo);
  expect(await conversation.send("SessionStart", { source: "startup" })).toBe("");
  return conversation;
}

test("Stop names a stale doc and the new name once, and a later one again", async () => {
  const repo = shop();
  const { send } = await begun(repo);
  expect(await send("Stop")).toBe("");
  rename(repo);
  expect(await send("Stop", { stop_hook_active: true })).toBe("");
  expect(await send("Stop")).toMatch(STALE);
  repo.edit("README.md", "# Shop", "# Shop\n\nA line that moves the rest.").commit("Rename");
  expect(await send("Stop")).toBe("");
  renameTax(repo);
  expect((await send("Stop")).match(/^- .*/gm)).toEqual([expect.stringContaining("withVat")]);
});

test("a commit of the conversation counts, also after a compaction, a resume and a rebase", async () => {
  const repo = shop();
  repo.git("switch", "--quiet", "--create", "work");
  const { send } = await begun(repo);
  rename(repo).commit("Rename");
  repo.git("branch", "--force", "main", repo.git("commit-tree", "-p", "main", "-m", "Later", "main^{tree}"));
  repo.git("rebase", "--quiet", "main");
  await send("SessionStart", { source: "compact" });
  await send("SessionStart", { source: "resume" });
  expect(await send("Stop")).toMatch(STALE);
});

test.each([
  ["committed", (repo) => repo.commit("Theirs"), () => {}],
  ["in the working tree", () => {}, () => {}],
  ["in the working tree, and the agent commits it", () => {}, (repo) => repo.commit("All")],
])("drift that was %s before the start is not the agent's", async (_how, before, after) => {
  const repo = shop();
  before(renameTax(repo));
  const { send } = await begun(repo);
  after(rename(repo));
  expect((await send("Stop")).match(/^- .*/gm)).toEqual([expect.stringMatching(STALE)]);
});

test.each([
  ["a merge", (repo) => repo.merge("theirs")],
  ["a change of branch", (repo) => repo.git("switch", "--quiet", "theirs")],
])("nor is drift that %s brings in", async (_how, bringIn) => {
  const repo = shop();
  repo.git("switch", "--quiet", "--create", "theirs");
  renameTax(repo).commit("Theirs");
  repo.git("switch", "--quiet", "main");
  const { send } = await begun(repo);
  bringIn(repo);
  expect(await send("Stop")).toBe("");
});

test("with no record of the start, the changes are those since HEAD", async () => {
  const repo = shop();
  renameTax(repo).commit("Earlier");
  rename(repo);
  expect((await conversationIn(repo).send("Stop")).match(/^- .*/gm)).toEqual([expect.stringMatching(STALE)]);
});

test("a spec whose code changed is named, and two hooks at once tell it once", async () => {
  const repo = shop();
  const anchors = [{ file: "src/tax.js", symbols: ["addTax"] }];
  repo.commit("Specs", {
    ".shadowrepo/features.json": "[]",
    ".shadowrepo/specs.json": JSON.stringify([{ spec_id: "tax/contract/rate", summary: "Tax is 20%.", anchors }]),
    ".shadowrepo/meta.json": JSON.stringify({ last_commit_hash: repo.git("rev-parse", "HEAD") }),
  });
  const { send } = await begun(repo);
  repo.edit("src/tax.js", "1.2", "1.25");
  const told = await Promise.all([send("Stop"), send("Stop")]);
  expect(told.sort()).toEqual(["", expect.stringContaining('"tax/contract/rate"')]);
});

test("the guard can be turned off", async () => {
  const repo = rename(shop({ "signalbox.yaml": "hooks:\n  stale_docs: false\n" }));
  expect(await conversationIn(repo).send("Stop")).toBe("");
});

test("Stop names the sections about the code that the agent changed, once, unless it edited them", async () => {
  const repo = retryRepo().edit("src/paint.js", "red", "blue");
  const { send } = await begun(repo);
  repo.edit("src/retry.js", "throw error", "return error");
  expect((await send("Stop")).match(/^- .*/gm)).toEqual(['- "README.md:3-6 Retries", on "withRetry"']);
  expect(await send("Stop")).toBe("");

  const careful = retryRepo();
  const other = await begun(careful);
  careful.edit("src/paint.js", "red", "blue").edit("README.md", "red", "blue");
  expect(await other.send("Stop")).toBe("");
});
