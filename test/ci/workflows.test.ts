import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { joinWords } from "../../src/text/words.ts";
import { REVIEWERS, staleRepo } from "../reports/fixtures.ts";
import { openPullRequest } from "../review/pull-request/support.ts";
import { regression } from "../review/round/support.ts";
import { openShop } from "../scan/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { startGitHub } from "../support/github.ts";
import { optionalProgram } from "../support/programs.ts";
import { createRepo, tempFolder } from "../support/repo.ts";
import { isOurAction, ROOT, readYaml, runWorkflow } from "./runner.ts";

const EXAMPLES = readdirSync(join(ROOT, "examples/workflows"));
const actionlint = optionalProgram("actionlint");
const openssl = optionalProgram("openssl");

/** What a runner sets, with the agent in place of the example's. The token comes from the workflow alone. */
function runnerEnv(github, agent?) {
  const scripted = agent && {
    SIGNALBOX_AGENT: "command",
    SIGNALBOX_AGENT_COMMAND: joinWords(agent.options.agentCommand),
    SIGNALBOX_NO_SANDBOX: "1",
  };
  delete process.env.GH_TOKEN;
  return {
    GITHUB_API_URL: github.env.GITHUB_API_URL,
    GITHUB_REPOSITORY: "me/app",
    GH_CONFIG_DIR: tempFolder(),
    ...scripted,
  };
}

describe.runIf(actionlint)("actionlint", () => {
  /** With the action beside them as a local one, so that its metadata, inputs and outputs are checked too. */
  function lint(change = (text) => text) {
    const read = (path) => readFileSync(join(ROOT, path), "utf8");
    const examples = EXAMPLES.map((name) => [
      `.github/workflows/${name}`,
      change(read(`examples/workflows/${name}`).replace(/OWNER\/signalbox@\S+/g, "./")),
    ]);
    const own = ["action.yml", ".github/workflows/ci.yml"].map((path) => [path, read(path)]);
    return spawnSync(actionlint, ["-oneline"], {
      cwd: createRepo(Object.fromEntries([...examples, ...own])).root,
      encoding: "utf8",
    });
  }

  test("finds nothing in the action, the examples or our own workflow", () => {
    expect(lint()).toMatchObject({ stdout: "", stderr: "", status: 0 });
  });

  test("would find an input that the action lacks", () => {
    expect(lint((text) => text.replace("github-token:", "token:")).stdout).toContain('input "token" is not defined');
  });
});

test.each(EXAMPLES)("%s has full history, pins this release, and cannot write where probes run", (name) => {
  const workflow = readYaml(`examples/workflows/${name}`);
  for (const { steps, permissions = workflow.permissions } of Object.values(workflow.jobs)) {
    const [checkout, ours] = [steps[0], steps.find(isOurAction)];
    expect([checkout.with["fetch-depth"], checkout.with.ref]).toEqual([0, undefined]);
    expect([ours.uses, permissions.contents]).toEqual([`OWNER/signalbox@v${manifest.version}`, "read"]);
    if (ours.with.sandbox) expect(Object.values(permissions)).not.toContain("write");
  }
});

test("check.yml fails for the drift that the pull request causes, and no other", async () => {
  const repo = staleRepo();
  repo.git("switch", "--quiet", "--create", "topic");
  repo.edit("src/tax.ts", "floor", "ceil").commit("Round tax up");
  repo.git("switch", "--quiet", "main");
  repo.merge("topic");
  const {
    jobs: [{ code, log }],
  } = await runWorkflow("check", repo, {});
  expect([code, log.match(/^::\w+ file=[^,]+/gm)]).toEqual([2, ["::warning file=src/tax.ts"]]);
});

test("backlog.yml comments on the stale issue, passes, and keeps the page", async () => {
  const github = await startGitHub();
  const repo = createRepo({ "src/a.ts": "export function parseConfig() {\n  return 1;\n}\n" });
  await github.api("POST", "issues", { title: "It throws", body: "`parseConfig()` throws." });
  repo
    .edit("src/a.ts", "parseConfig", "loadConfig")
    .commit("Rename", {}, new Date(Date.now() + 3_600_000).toISOString());
  const { jobs, artifacts } = await runWorkflow("backlog", repo, { token: "tok" }, runnerEnv(github));
  expect(jobs).toMatchObject([{ code: 0, log: expect.stringContaining("#1 It throws") }]);
  expect(await github.api("GET", "issues/1/comments")).toMatchObject([{ body: expect.stringContaining("loadConfig") }]);
  expect(readdirSync(artifacts.get("signalbox-backlog"))).toContain("signalbox.html");
});

test.runIf(openssl)(
  "scan.yml files the shards' finding, although main has moved on, and no log or artifact of a public repository shows it",
  async () => {
    const { repo, github, agent, issues } = await openShop({ isPrivate: false });
    const context = { token: "tok", sha: repo.git("rev-parse", "HEAD"), event: { repository: { private: false } } };
    repo.commit("Go on meanwhile", { "NOTES.md": "Later.\n" });
    const { jobs, artifacts } = await runWorkflow("scan", repo, context, runnerEnv(github, agent));
    expect(jobs.map(({ id, code, log }) => [id, code && log])).toEqual([...Array(4).fill(["shard", 0]), ["file", 0]]);
    expect(await issues()).toMatchObject([{ body: expect.stringContaining("skips the first item") }]);
    const uploaded = [...artifacts.values()].flatMap((folder) =>
      readdirSync(folder).map((file) => readFileSync(join(folder, file), "latin1")),
    );
    expect(uploaded).toHaveLength(4);
    expect([...uploaded, ...jobs.map((job) => job.log + job.summary())].join()).not.toContain("skips the first item");
  },
);

describe("review.yml", () => {
  async function onPullRequest(from, event_name, event) {
    const server = regression();
    const { github, said } = await openPullRequest(server);
    server.git("switch", "--quiet", "main");
    const pull_request = from && { number: 7, head: { repo: { full_name: from } } };
    const context = {
      token: "tok",
      repository: "me/app",
      event_name,
      event: { pull_request, repository: { private: false }, ...event },
    };
    const { jobs } = await runWorkflow("review", server, context, runnerEnv(github, await scriptedAgent(REVIEWERS)));
    const isPull = ({ path }) => path.endsWith("/pulls/7");
    return { jobs, said, tokens: github.requests.filter(isPull).map(({ authorization }) => authorization) };
  }

  test.each([
    ["our own branch", "me/app", "pull_request", { action: "opened" }, "token tok"],
    ["a fork when asked, with no token,", null, "workflow_dispatch", { inputs: { pr: 7 } }, undefined],
    [
      "a labelled fork where that is allowed, with no token,",
      "outsider/app",
      "pull_request_target",
      { action: "labeled", label: { name: "signalbox" }, repository: { private: true } },
      undefined,
    ],
  ])("reviews %s and posts from another job", async (_whose, from, name, event, token) => {
    const { jobs, said, tokens } = await onPullRequest(from, name, event);
    expect(jobs.map(({ id, code, log }) => [id, code === 1 ? log : code])).toEqual([
      ["review", 2],
      ["post", 0],
    ]);
    expect(tokens).toEqual([token, "token tok"]);
    expect([said.reviews.length, said.inline[0].body]).toEqual([1, expect.stringContaining("mean gives NaN")]);
  });

  test("leaves a fork's new commits until they are labelled again", async () => {
    expect((await onPullRequest("outsider/app", "pull_request", { action: "synchronize" })).jobs).toEqual([]);
  });
});
