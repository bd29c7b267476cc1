import type { Issue } from "../github/issues.ts";

/** An issue to recheck, from GitHub or from a file. */
export interface Subject {
  number: number | null;
  title: string;
  body: string;
  /** As given; it may be no date at all. */
  createdAt: string | null;
  state: IssueState;
  /** The issue as GitHub gave it. */
  remote?: Issue;
}

export interface IssueState {
  isOpen: boolean;
  closedAt: string | null;
  /** How it ended: "completed", "not planned", "merged"… */
  ending: string | null;
}

export function stateOf({ state, state_reason: reason, closed_at, pull_request: pull }: Issue): IssueState {
  const ending = pull ? (pull.merged_at ? "merged" : "not merged") : (reason?.replaceAll("_", " ") ?? null);
  return { isOpen: state !== "closed", closedAt: closed_at, ending };
}

export function fromGitHub(issue: Issue): Subject {
  const { number, title, body, created_at: createdAt } = issue;
  return { number, title, body: body ?? "", createdAt, state: stateOf(issue), remote: issue };
}

export function labelOf({ number }: Pick<Subject, "number">): string {
  return number === null ? "the issue" : `#${number}`;
}

/** In seconds since 1970. Null unless the text begins with an ISO date: `Date.parse` finds one in almost anything. */
export function timeOf(date: string | null): number | null {
  const time = date && /^\d{4}-\d\d-\d\d/.test(date) ? Date.parse(date) : Number.NaN;
  return Number.isNaN(time) ? null : Math.floor(time / 1000);
}
