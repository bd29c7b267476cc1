import { allPages, type GitHub } from "./client.ts";
import { failedWith } from "./errors.ts";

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

/** `slug` names another repository than the client's. */
export function getIssue(github: GitHub, number: number, slug = github.slug): Promise<Issue> {
  const [owner, repo] = slug.split("/");
  return github.request(`GET ${ISSUES}/{number}`, { owner, repo, number });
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

/** The token's own login. Null for a token that has none, as an app's or a workflow's. */
export async function whoAmI(github: GitHub): Promise<string | null> {
  try {
    return (await github.request<{ login: string }>("GET /user")).login;
  } catch (error) {
    if (failedWith(error, "forbidden", "not-found")) return null;
    throw error;
  }
}

/** Whether we wrote it. A token with no login writes as a bot. */
export function isOurs({ user }: Authored, me: string | null): boolean {
  return me === null ? user?.type === "Bot" : user?.login === me;
}

export function isCollaborator({ author_association }: Authored): boolean {
  return ["OWNER", "MEMBER", "COLLABORATOR"].includes(author_association ?? "");
}
