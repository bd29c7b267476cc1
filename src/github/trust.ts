import { remember } from "../system/collections.ts";
import type { GitHub } from "./client.ts";
import { getIssue, type Issue, isCollaborator, isOurs, whoAmI } from "./issues.ts";
import { canTriage } from "./repository.ts";

/** Only the repository's own workflows write under this name, as a nightly scan does. */
const WORKFLOW_LOGIN = "github-actions[bot]";

/** Anyone can write a marker, or open an issue and close it as not planned, and so silence a finding for good. */
export class Trust {
  readonly #github: GitHub;
  readonly #me: string | null;
  readonly #permissions = new Map<string, Promise<boolean | null>>();

  static async of(github: GitHub): Promise<Trust> {
    return new Trust(github, github.hasToken ? await whoAmI(github) : null);
  }

  private constructor(github: GitHub, me: string | null) {
    this.#github = github;
    this.#me = me;
  }

  isOurs(issue: Issue): boolean {
    return isOurs(issue, this.#me) || issue.user?.login === WORKFLOW_LOGIN;
  }

  async trustsAuthor(issue: Issue): Promise<boolean> {
    if (this.isOurs(issue) || isCollaborator(issue)) return true;
    // A private member of the organisation shows as a stranger to a workflow's token.
    return issue.user !== null && (await this.#canTriage(issue.user.login)) === true;
  }

  async trustsClosure(issue: Issue): Promise<boolean> {
    // Older servers leave the closer out of lists.
    const closer = issue.closed_by ?? (await getIssue(this.#github, issue.number)).closed_by;
    if (!closer || closer.login === issue.user?.login) return this.trustsAuthor(issue);
    // Closing another's issue takes the right to triage, so it counts unless GitHub says that the closer has none.
    return closer.login === this.#me || closer.type === "Bot" || (await this.#canTriage(closer.login)) !== false;
  }

  #canTriage(login: string): Promise<boolean | null> {
    return remember(this.#permissions, login, () => canTriage(this.#github, login));
  }
}
