import { expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { asFile, createProject, rename, WRITTEN } from "./support.ts";

const from = (repo, input, ...args) => signalbox(repo.root, ["recheck", "--from", "-", ...args], { input });

function renamedProject() {
  const repo = createProject();
  rename(repo);
  return repo;
}

test("a sweep is a table, most stale first", async () => {
  const repo = renamedProject();
  repo.commit("Fix #4", { "a.txt": "" });
  const issues = [
    { body: "src/mail.ts" },
    { body: null },
    { body: "`parseConfig`", title: "Keys | lost" },
    { body: "" },
  ];

  const { code, stdout } = await from(repo, asFile(...issues));

  expect(code).toBe(2);
  expect(stdout.match(/^\| #\d +\| \w+/gm).map((row) => row.replace(/\W+/g, " ").trim())).toEqual([
    "4 ambiguous",
    "3 ambiguous",
    "2 informative",
    "1 clean",
  ]);
  expect(stdout).toContain("parseConfig → loadConfig");
  expect((await from(repo, asFile(...issues), "--fail-on", "never")).code).toBe(0);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a Markdown file is dated by its front matter, or by the commit that added it", async () => {
  const repo = createProject();
  repo.commit("Note a task", { "task.md": "# Keys are lost\n\nSee `parseConfig`.\n" });
  rename(repo);
  repo.write({ "dated.md": `---\nnumber: 7\ncreatedAt: ${WRITTEN}\n---\n\`parseConfig\`\n` });
  const read = async (file) => (await signalbox(repo.root, ["recheck", "--from", file, "--json"])).json().results;

  expect(await read("task.md")).toMatchObject([{ issue_number: null, title: "Keys are lost", class: "ambiguous" }]);
  expect(await read("dated.md")).toMatchObject([{ issue_number: 7, class: "ambiguous" }]);
});

test("JSON as PowerShell saves it reads the same", async () => {
  const utf16 = Buffer.from(`\uFEFF${asFile({ body: "`parseConfig`" })}\r\n`, "utf16le");

  expect((await from(renamedProject(), utf16, "--json")).json().results).toMatchObject([{ class: "ambiguous" }]);
});

test("a bad date falls back to a year ago, with a warning", async () => {
  const yearsAgo = (years) => new Date(Date.now() - years * 365 * 86_400_000).toISOString();
  const repo = createProject();
  const old = repo.commit("Old", {}, yearsAgo(1.1));
  repo.commit("Recent", {}, yearsAgo(0.9));

  const { stderr, json } = await from(repo, asFile({ body: "", createdAt: "last week" }), "--json");

  expect(stderr).toBe("Warning: could not parse issue creation date; using 1-year fallback.\n");
  expect(json().results[0].base_commit).toBe(old);
});

test("a blocker's state comes from the file, and one that is not there leaves the result incomplete", async () => {
  const closed = { body: "", state: "CLOSED", stateReason: "NOT_PLANNED", closedAt: "2026-03-09T00:00:00Z" };

  const { code, json } = await from(createProject(), asFile({ body: "Blocked by #2 and #9" }, closed), "--json");

  expect(code).toBe(3);
  expect(json().results[0].signals).toMatchObject([{ description: "blocker #2 is now closed (not planned)" }]);
  expect(json().not_checked).toMatchObject([{ what: "blocker #9 of #1" }]);
});

test("a shallow clone exits 3, and never says that the issue is still relevant", async () => {
  const { code, stdout } = await from(renamedProject().shallowClone(1), asFile({ body: "`parseConfig`" }));

  expect(code).toBe(3);
  expect(stdout).toContain("git fetch --unshallow");
  expect(stdout).not.toContain("still relevant");
});

test.each([
  ['[\n{"number": 1,}', /standard input:2/],
  ['[{"title": "x", "body": ""}]', /no number/],
  ['[{"number": 1}]', /#1 has no body/],
  ["", /empty/],
])("%j is refused with its cause", async (input, cause) => {
  const { code, stderr } = await from(createProject(), input);

  expect(code).toBe(1);
  expect(stderr).toMatch(cause);
});

test("an empty list is a clean sweep", async () => {
  expect(await from(createProject(), "[]")).toMatchObject({ code: 0, stdout: "0 issues checked.\n" });
});
