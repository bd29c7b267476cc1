import { expect, onTestFinished, vi } from "vitest";
import { startGitHub } from "../../support/github.ts";
import { TestRepo } from "../../support/repo.ts";
import { departuresFromApi } from "./openapi.ts";

export const OWNER = { user: { login: "me", type: "User" }, author_association: "OWNER" };
export const OUTSIDER = { user: { login: "outsider", type: "User" }, author_association: "NONE" };
export const BOT = { user: { login: "github-actions[bot]", type: "Bot" }, author_association: "NONE" };

const ONE_PENDING = "User can only have one pending review per pull request";

/**
 * Pull request 7 of me/app, from the `server` repository's current commit into its main, and a clone that lacks it.
 * The emulator knows nothing of real commits and refuses `line` in a review, so these routes are answered here.
 */
export async function openPullRequest(server) {
  const github = await startGitHub();
  for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
  const pull = {
    number: 7,
    title: "Price the cart",
    body: "Totals are sums of prices.",
    state: "open",
    html_url: "https://github.com/me/app/pull/7",
    head: { sha: server.git("rev-parse", "HEAD"), ref: "feature" },
    base: { sha: server.git("rev-parse", "main"), ref: "main" },
  };
  server.git("update-ref", "refs/pull/7/head", pull.head.sha);
  const clone = new TestRepo();
  clone.git("clone", "--quiet", "--single-branch", "--branch=main", `file://${server.root}`, ".");

  const said = { reviews: [], inline: [], general: [] };
  let clock = 0;
  const say = (list, fields, author = OWNER) => {
    const date = new Date(Date.UTC(2026, 3, 1, 0, ++clock)).toISOString();
    said[list].push({ id: clock, created_at: date, submitted_at: date, state: "COMMENTED", ...author, ...fields });
    return said[list].at(-1);
  };
  const routes = {
    "GET pulls/7": () => pull,
    "GET pulls/7/reviews": () => said.reviews,
    "GET pulls/7/comments": () => said.inline,
    "GET issues/7/comments": () => said.general,
    "POST pulls/7/comments": (comment) => say("inline", comment),
    "POST pulls/7/reviews": ({ comments = [], ...review }) => {
      for (const comment of comments) say("inline", comment);
      return say("reviews", { ...review, html_url: `${pull.html_url}#pullrequestreview-${clock + 1}` });
    },
  };
  const faults = [];
  github.intercept(({ method, path, body }) => {
    const name = `${method} ${path.replace("/repos/me/app/", "").replace(/\?.*/, "")}`;
    const isPending = said.reviews.some(({ state }) => state === "PENDING");
    const refusal = method === "POST" && routes[name] && (isPending ? ONE_PENDING : refuse(server, pull, body));
    const answer = () =>
      refusal ? { status: 422, body: { message: refusal } } : routes[name] && { body: routes[name](body) };
    return method === "POST" && faults.length > 0 ? faults.shift()(answer, body) : answer();
  });
  onTestFinished(() => expect(github.requests.flatMap(departuresFromApi)).toEqual([]));
  /** `faults` holds functions that each answer one POST, and may call their argument to let it take effect. */
  return { github, pull, clone, said, say, faults };
}

/** GitHub's rules that its schema does not hold: a body's length, and that a comment lies within one hunk. */
function refuse(server, pull, sent) {
  const comments = sent.comments ?? [sent];
  if ([sent, ...comments].some(({ body }) => body.length > 65_536)) return "Body is too long";
  const patches =
    `\n${server.git("-c", "core.quotePath=false", "diff", "-M", `${pull.base.sha}...${sent.commit_id}`)}`.split(
      "\ndiff --git ",
    );
  const isPlaced = ({ path, side, line, start_line = line }) => {
    const patch = patches.find((one) => one.split("\n")[0].endsWith(` b/${path}`)) ?? "";
    const hunks = patch.matchAll(side === "LEFT" ? /^@@ -(\d+)(?:,(\d+))?/gm : /^@@ \S+ \+(\d+)(?:,(\d+))?/gm);
    return [...hunks].some(
      ([, first, length = 1]) => Number(first) <= start_line && line < Number(first) + Number(length),
    );
  };
  return comments.every(isPlaced) ? null : "Line could not be resolved";
}
