import { afterEach, describe, expect, test, vi } from "vitest";
import { fetchBaseBranch } from "../../src/git/base-branch.ts";
import { Git } from "../../src/git/git.ts";
import { findSlug, remoteOf, slugOfRemote } from "../../src/github/address.ts";
import { allPages, connectGitHub } from "../../src/github/client.ts";
import * as issues from "../../src/github/issues.ts";
import { Trust } from "../../src/github/trust.ts";
import { rateLimited, startGitHub } from "../support/github.ts";
import { startProxy } from "../support/proxy.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";

afterEach(() => vi.unstubAllEnvs());

async function connect() {
  const server = await startGitHub();
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  const announced = [];
  const github = await connectGitHub(new Git(tempFolder()), { announce: (message) => announced.push(message) });
  return { server, github, announced };
}

describe("which repository", () => {
  test.each([
    ["git@github.com:me/app.git", "me/app"],
    ["https://user:secret@github.com/me/my.app/", "me/my.app"],
    ["ssh://git@ssh.github.com:443/me/app.git", "me/app"],
    ["github-work:me/app", "me/app"],
    ["https://gitlab.example/me/app.git", null],
    ["/srv/git/me/app.git", null],
  ])("%s", (url, slug) => {
    vi.stubEnv("GITHUB_API_URL", "");
    expect(slugOfRemote(url)).toBe(slug);
  });

  test("the flag, then the environment, then upstream before origin", async () => {
    const repo = createRepo();
    repo.git("remote", "add", "origin", "git@github.com:fork/app.git");
    repo.git("remote", "add", "upstream", "git@github.com:me/app.git");
    const git = new Git(repo.root);
    expect(await findSlug(git)).toBe("me/app");
    expect(await remoteOf(git, "Fork/App")).toBe("origin");
    vi.stubEnv("GITHUB_REPOSITORY", "ci/app");
    expect(await findSlug(git)).toBe("ci/app");
    vi.stubEnv("GH_REPO", "github.com/gh/app");
    expect(await findSlug(git)).toBe("gh/app");
    expect(await findSlug(git, "flag/app")).toBe("flag/app");
    await expect(findSlug(git, "me/..")).rejects.toThrow("Write it as owner/name");
  });
});

describe("which server", () => {
  const named = (repo, api) => {
    vi.stubEnv("GITHUB_API_URL", api);
    return findSlug(new Git(tempFolder()), repo);
  };

  test.each([
    ["https://git.corp.example/me/app", "", "GITHUB_API_URL=https://git.corp.example/api/v3"],
    ["corp.ghe.com/me/app", "", "GITHUB_API_URL=https://api.corp.ghe.com"],
    ["github.com/me/app", "https://git.corp.example/api/v3", "GITHUB_API_URL=https://api.github.com"],
  ])("%s is not looked up on another", (repo, api, remedy) => expect(named(repo, api)).rejects.toThrow(remedy));

  test.each([
    ["https://git.corp.example/me/app", "https://git.corp.example/api/v3"],
    ["corp.ghe.com/me/app", "https://api.corp.ghe.com"],
    ["github.com/me/app", "https://gateway.example/github"],
  ])("%s is served by %s", async (repo, api) => expect(await named(repo, api)).toBe("me/app"));

  test("a remote on github.com names no repository of an Enterprise server", () => {
    vi.stubEnv("GITHUB_API_URL", "https://git.corp.example/api/v3");
    expect(["git@github.com:them/app", "git@git.corp.example:me/app"].map(slugOfRemote)).toEqual([null, "me/app"]);
  });

  test("it is reached through the proxy that the environment names, and loopback never is", async () => {
    const server = await startGitHub();
    const proxy = await startProxy(server.env.GITHUB_API_URL);
    await server.api("POST", "issues", { title: "One" });
    for (const GITHUB_API_URL of ["http://github.invalid", server.env.GITHUB_API_URL]) {
      for (const [name, value] of Object.entries({ ...server.env, ...proxy.env, GITHUB_API_URL }))
        vi.stubEnv(name, value);
      expect((await issues.getIssue(await connectGitHub(new Git(tempFolder())), 1)).title).toBe("One");
    }
    expect(proxy.tunnels).toEqual(["github.invalid:80"]);
  });
});

describe("a write", () => {
  test("is not redirected to an issue that was transferred after it was read", async () => {
    const { server, github } = await connect();
    await server.transfer((await server.api("POST", "issues", { title: "One" })).number);

    await expect(issues.closeIssue(github, 1, "completed")).rejects.toMatchObject({ failure: "moved" });
    await expect(issues.createComment(github, 1, "x")).rejects.toMatchObject({ failure: "moved" });
    expect(await server.api("GET", "/repos/me/lib/issues/1")).toMatchObject({ state: "open", comments: 0 });
  });

  test("reaches a repository that was renamed", async () => {
    const { server } = await connect();
    await server.api("POST", "issues", { title: "One" });
    server.redirect("/repos/me/old", "/repos/me/app");
    const github = await connectGitHub(new Git(tempFolder()), { repo: "me/old" });

    await issues.createComment(github, (await issues.getOwnIssue(github, 1)).number, "Once");
    expect(await server.api("GET", "issues/1/comments")).toMatchObject([{ body: "Once" }]);
  });
});

describe("requests", () => {
  test("an issue is read, commented on and closed", async () => {
    const { server, github } = await connect();
    const { number } = await server.api("POST", "issues", { title: "One" });
    const { id } = await issues.createComment(github, number, "first");
    await issues.updateComment(github, id, "second");
    await issues.closeIssue(github, number, "not_planned");

    const [comment] = await issues.listComments(github, number);
    expect(comment.body).toBe("second");
    const trust = await Trust.of(github);
    expect([trust.isOurs(comment), await trust.isMaintainer(comment)]).toEqual([true, true]);
    expect(await issues.getIssue(github, number)).toMatchObject({ state: "closed", state_reason: "not_planned" });
  });

  test("a short rate limit on page 2 is announced and waited out", async () => {
    const { server, github, announced } = await connect();
    for (let index = 0; index < 101; index++) await server.api("POST", "issues", { title: `Issue ${index}` });
    let limited = 0;
    server.intercept(({ path }) => (path.includes("page=2") && limited++ === 0 ? rateLimited(0) : undefined));

    expect(await allPages(issues.listIssues(github, { state: "open" }))).toHaveLength(101);
    expect(announced).toEqual([expect.stringMatching(/rate limit was reached\. Waiting [01] s/)]);
  });

  test.each([
    [{ status: 401 }, "unauthorized", "refused the token"],
    [{ status: 403, body: { message: "Resource not accessible" } }, "forbidden", "Resource not accessible"],
    [{ status: 404 }, "not-found", "found nothing"],
    [rateLimited(3000), "rate-limited", "Try again after"],
    [{ status: 422, body: { message: "was submitted too quickly" } }, "rate-limited", "Try again later"],
    [{ status: 429 }, "rate-limited", "Try again later"],
  ])("%j fails at once with its cause", async (answer, failure, words) => {
    const { server, github } = await connect();
    server.intercept(() => answer);
    await expect(issues.getIssue(github, 1)).rejects.toMatchObject({
      failure,
      message: expect.stringContaining(words),
    });
    expect(server.requests).toHaveLength(1);
  });

  test("a read is tried again, and a POST is not", async () => {
    const { server, github } = await connect();
    const { number } = await server.api("POST", "issues", { title: "One" });
    server.intercept(({ method }) =>
      method === "POST" ? "drop" : server.requests.length === 1 ? { status: 502 } : undefined,
    );

    expect((await issues.getIssue(github, number)).title).toBe("One");
    await expect(issues.createComment(github, number, "x")).rejects.toMatchObject({ failure: "unavailable" });
    expect(server.requests.map(({ method }) => method)).toEqual(["GET", "GET", "POST"]);
  });
});

describe("the base branch", () => {
  test("comes from the remote, and no ref moves", async () => {
    const origin = createRepo({ "a.txt": "a" });
    const clone = new TestRepo();
    clone.git("clone", "--quiet", origin.root, ".");
    const commit = origin.commit("Later", { "a.txt": "b" });
    const refs = clone.git("for-each-ref");

    expect(await fetchBaseBranch(new Git(clone.root))).toEqual({ branch: "main", remote: "origin", commit });
    expect(clone.git("show", `${commit}:a.txt`)).toBe("b");
    expect(clone.git("for-each-ref")).toBe(refs);
    await expect(fetchBaseBranch(new Git(clone.root), { branch: "next" })).rejects.toThrow("has no branch next");
  });

  test("is the local one when there is no remote", async () => {
    const repo = createRepo({ "a.txt": "a" });
    const commit = repo.git("rev-parse", "HEAD");
    repo.git("switch", "--quiet", "--create", "feature");
    repo.commit("Work");
    expect(await fetchBaseBranch(new Git(repo.root))).toEqual({ branch: "main", remote: null, commit });
  });
});
