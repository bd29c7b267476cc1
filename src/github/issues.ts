import { isSameRepository } from "./address.ts";
import { allPages, type GitHub } from "./client.ts";
import { GitHubError } from "./errors.ts";

/** GitHub refuses a longer issue, comment or review. */
export const MAX_BODY_LENGTH = 65_536;

/** Who wrote an issue or a comment. */
export interface Authored {
  user: { login: string; type?: string } | null;
  author_association?: string;
}

/** The fields that we read, as the REST API names them. A pull request is an issue too. */
export interface Issue extends Authored {
  number: number;
  title: string;
  body: string | null;
  state: "open" | "closed";
  state_reason?: string | null;
  labels: ({ name: string } | string)[];
  html_url: string;
  repository_url?: string;
  created_at: string;
  updated_at?: string;
  closed_at: string | null;
  closed_by?: { login: string; type?: string } | null;
  comments?: number;
  pull_request?: { merged_at?: string | null };
  sub_issues_summary?: { total: number };
  issue_dependencies_summary?: { blocked_by?: number; total_blocked_by?: number };
}

export interface Comment extends Authored {
  id: number;
  body: string | null;
  created_at?: string;
}

const ISSUES = "/repos/{owner}/{repo}/issues";
/** GitHub gives no more than a thousand results. */
const MOST_SEARCH_PAGES = 10;

/** Follows an issue that was transferred, so it is for reading only. `slug` names another repository than the client's. */
export async function getIssue(github: GitHub, number: number, slug = github.slug): Promise<Issue> {
  const [repo, owner, host] = slug.split("/").reverse();
  if (host) throw new GitHubError("not-found", `It is on another server, ${host}.`);
  return github.request(`GET ${ISSUES}/{number}`, { owner, repo, number });
}

/** The issue that has this number in the client's repository, and so the one that a write to that number reaches. */
export async function getOwnIssue(github: GitHub, number: number): Promise<Issue> {
  const issue = await getIssue(github, number);
  const home = repositoryOf(issue) ?? github.slug;
  const isHere = isSameRepository(home, github.slug) || isSameRepository(home, await github.currentSlug());
  if (isHere && issue.number === number) return issue;
  throw new GitHubError(
    "moved",
    `#${number} was transferred, and is now ${home}#${issue.number}. Name that issue in a clone of ${home}.`,
  );
}

/** `owner/name` */
export function repositoryOf({ repository_url = "" }: Issue): string | null {
  return /\/repos\/([^/]+\/[^/]+)$/.exec(repository_url)?.[1] ?? null;
}

/** The numbers of the open issues that have the phrase in a comment. The search index lags by minutes. */
export async function searchComments(github: GitHub, phrase: string): Promise<Set<number>> {
  // Search does not know a repository by its old name.
  const q = `"${phrase}" in:comments is:issue is:open repo:${await github.currentSlug()}`;
  const numbers = new Set<number>();
  for (let page = 1; page <= MOST_SEARCH_PAGES; page++) {
    const { items } = await github.request<{ items: Issue[] }>("GET /search/issues", { q, page, per_page: 100 });
    for (const { number } of items) numbers.add(number);
    if (items.length < 100) break;
  }
  return numbers;
}

/** Issues, never pull requests. Oldest first, so that one filed meanwhile does not shift the pages. */
export async function* listIssues(
  github: GitHub,
  { state, labels = [], since }: { state: "open" | "closed" | "all"; labels?: string[]; since?: string },
): AsyncGenerator<Issue[]> {
  const filter = { ...(labels.length > 0 && { labels: labels.join(",") }), ...(since && { since }) };
  for await (const page of github.pages<Issue>(`GET ${ISSUES}`, {
    state,
    sort: "created",
    direction: "asc",
    ...filter,
  })) {
    yield page.filter((issue) => !issue.pull_request);
  }
}

export function listComments(github: GitHub, number: number): Promise<Comment[]> {
  return allPages(github.pages(`GET ${ISSUES}/{number}/comments`, { number }));
}

export function createComment(github: GitHub, number: number, body: string): Promise<Comment> {
  return github.request(`POST ${ISSUES}/{number}/comments`, { number, body });
}

export function updateComment(github: GitHub, id: number, body: string): Promise<Comment> {
  return github.request(`PATCH ${ISSUES}/comments/{id}`, { id, body });
}

/** GitHub drops the labels, with no error, for a token that may not triage. */
export function createIssue(github: GitHub, issue: { title: string; body: string; labels: string[] }): Promise<Issue> {
  return github.request(`POST ${ISSUES}`, issue);
}

/** With `body`, the text is replaced in the same request. */
export function closeIssue(
  github: GitHub,
  number: number,
  reason: "completed" | "not_planned" | "duplicate",
  body?: string,
): Promise<Issue> {
  return github.request(`PATCH ${ISSUES}/{number}`, { number, state: "closed", state_reason: reason, body });
}
