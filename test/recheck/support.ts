import { recheck } from "../../src/index.ts";
import { fn } from "../check/support.ts";
import { signalbox } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { createRepo, TestRepo } from "../support/repo.ts";

/** Between a test repository's first commit and its second. */
export const WRITTEN = "2026-03-01T18:00:00Z";

export function createProject() {
  return createRepo({ "src/config.ts": fn("parseConfig"), "src/mail.ts": "export const sendMail = (to) => [to];\n" });
}

export const rename = (repo) => repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Split config loading");

export const asFile = (...issues) =>
  JSON.stringify(issues.map((issue, index) => ({ number: index + 1, title: "", createdAt: WRITTEN, ...issue })));

export async function judge(repo, issue, options = {}) {
  const from = { name: "issues.json", content: asFile(issue) };
  return (await recheck({ cwd: repo.root, repo: "me/app", from, ...options })).results[0];
}

/** The signals that block, as `kind name`, with `→ successor` where there is one. */
export async function blocking(repo, issue, options = {}) {
  const { signals } = await judge(repo, typeof issue === "string" ? { body: issue } : issue, options);
  return signals
    .filter(({ kind }) => kind !== "git-drift")
    .map(({ kind, name, renamed_to: to }) => [kind, name, to && `→ ${to}`].filter(Boolean).join(" "));
}

/** A project, a clone of it to work in, and a GitHub whose issues were all written at `WRITTEN`. */
export async function onGitHub(change = rename) {
  const origin = createProject();
  change(origin);
  const repo = new TestRepo();
  repo.git("clone", "--quiet", origin.root, ".");
  const github = await startGitHub();
  const backdate = (item) => (item?.created_at && item.title ? { ...item, created_at: WRITTEN } : item);
  const faults = [];
  github.intercept(async (request, forward) => {
    const fault = faults.map((one) => one(request)).find(Boolean);
    if (fault) return fault;
    const answer = await forward();
    return { ...answer, body: Array.isArray(answer.body) ? answer.body.map(backdate) : backdate(answer.body) };
  });
  return {
    ...{ origin, repo, github },
    file: async (body, more = {}) => (await github.api("POST", "issues", { title: "A bug", body, ...more })).number,
    run: (...args) => signalbox(repo.root, ["recheck", ...args], { env: github.env }),
    /** `fault(request)` returns an answer to give in GitHub's place, or nothing. */
    failWith: (fault) => faults.push(fault),
    writes: () => github.requests.filter(({ method }) => method !== "GET"),
  };
}
