import { proseOf } from "../drift/reading/issue.ts";
import { isSameRepository } from "../github/address.ts";
import { allPages, type GitHub } from "../github/client.ts";
import { failedWith, GitHubError } from "../github/errors.ts";
import { getIssue, type Issue, repositoryOf } from "../github/issues.ts";
import { remember } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { type IssueLink, linksAfter, linkText } from "./mentions.ts";
import { type Signal, signal } from "./result.ts";
import { type IssueState, labelOf, type Subject, stateOf, timeOf } from "./subject.ts";

const KEYWORDS = "blocked[ -]by|blocks|parent|closes|depends[ -]on";
const MOST_BLOCKERS = 20;
const OFFLINE =
  "--from does not use the network. Put the blocker in the file with its state, or name the issue by number";

const RELATIONS = [
  { route: "sub_issues", count: (issue: Issue) => issue.sub_issues_summary?.total },
  { route: "dependencies/blocked_by", count: (issue: Issue) => issue.issue_dependencies_summary?.total_blocked_by },
];

/** Finds the blockers of issues and whether they closed, asking GitHub about each at most once. */
export class Blockers {
  readonly #github: GitHub | null;
  readonly #slug: string | null;
  readonly #notes: OutcomeNotes;
  readonly #states = new Map<string, Promise<IssueState>>();
  readonly #missingRoutes = new Set<string>();
  /** A failure that every further request would meet too. */
  #stopped: GitHubError | undefined;

  /** The states of `known` issues need no request. */
  constructor(github: GitHub | null, slug: string | null, known: Subject[], notes: OutcomeNotes) {
    this.#github = github;
    this.#slug = slug;
    this.#notes = notes;
    for (const { number, state } of known) this.#states.set(`#${number}`, Promise.resolve(state));
  }

  async check(subject: Subject): Promise<{ signals: Signal[]; complete: boolean }> {
    let complete = true;
    const leaveOut = (what: string, why: string) => {
      complete = false;
      this.#notes.notChecked(`${what} of ${labelOf(subject)}`, why);
    };
    const linked = await this.#linked(subject).catch((error) => {
      if (!(error instanceof GitHubError)) throw error;
      leaveOut("the sub-issues and dependencies", error.message);
      return [];
    });
    const signals: Signal[] = [];
    const writtenAt = timeOf(subject.createdAt) ?? 0;
    for (const [name, link] of new Map([...this.#written(subject), ...linked].map((one) => [linkText(one), one]))) {
      if (!this.#github && !this.#states.has(name)) {
        leaveOut(`blocker ${name}`, OFFLINE);
        continue;
      }
      const state = await remember(this.#states, name, () => this.#fetch(link)).catch((error) => {
        if (!(error instanceof GitHubError)) throw error;
        this.#notes.warn(`dep-drift: error fetching ${name} — skipped (${error.message})`);
        leaveOut(`blocker ${name}`, error.message);
      });
      if (!state || state.isOpen || (timeOf(state.closedAt) ?? writtenAt) < writtenAt) continue;
      const ending = state.ending ? ` (${state.ending})` : "";
      signals.push(signal("dep-resolved", `blocker ${name} is now closed${ending}`, [name], { name }));
    }
    return { signals, complete };
  }

  #written(subject: Subject): IssueLink[] {
    const found = linksAfter(KEYWORDS, proseOf(`${subject.title}\n${subject.body}`), this.#slug, true);
    const links = new Map(found.map((link) => [linkText(link), link]));
    links.delete(`#${subject.number}`);
    if (links.size > MOST_BLOCKERS) {
      this.#notes.warn(`dep-drift: capped at ${MOST_BLOCKERS} blockers (body contained ${links.size})`);
      this.#notes.skipped(
        `${links.size - MOST_BLOCKERS} blockers of ${labelOf(subject)}`,
        `only the first ${MOST_BLOCKERS} are read`,
      );
    }
    return [...links.values()].slice(0, MOST_BLOCKERS);
  }

  /** GitHub's own links. Their lists carry each issue's state, so the cap on requests does not apply. */
  async #linked({ remote }: Subject): Promise<IssueLink[]> {
    const links: IssueLink[] = [];
    for (const { route, count } of RELATIONS) {
      if (!remote || count(remote) === 0 || this.#missingRoutes.has(route)) continue;
      const list = (github: GitHub) =>
        allPages(github.pages<Issue>(`GET /repos/{owner}/{repo}/issues/{number}/${route}`, { number: remote.number }));
      const issues = await this.#ask(list).catch((error) => {
        // An issue that counts such links comes from a server that has the route.
        if (!failedWith(error, "not-found") || count(remote) !== undefined) throw error;
        this.#missingRoutes.add(route);
        return [];
      });
      for (const issue of issues) {
        const slug = repositoryOf(issue);
        const link = { slug: isSameRepository(slug, this.#slug) ? null : slug, number: issue.number };
        this.#states.set(linkText(link), Promise.resolve(stateOf(issue)));
        links.push(link);
      }
    }
    return links;
  }

  async #fetch({ slug, number }: IssueLink): Promise<IssueState> {
    return stateOf(await this.#ask((github) => getIssue(github, number, slug ?? github.slug)));
  }

  async #ask<T>(request: (github: GitHub) => Promise<T>): Promise<T> {
    if (this.#stopped) throw this.#stopped;
    try {
      return await request(this.#github as GitHub);
    } catch (error) {
      if (failedWith(error, "rate-limited", "unauthorized")) this.#stopped = error;
      throw error;
    }
  }
}
