import { remember } from "../system/collections.ts";
import type { GitHub } from "./client.ts";
import { failedWith } from "./errors.ts";
import { type Authored, type Comment, getIssue, type Issue } from "./issues.ts";

/** Only the repository's own workflows write under this name, as a nightly scan does. */
const WORKFLOW_LOGIN = "github-actions[bot]";
const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];

/**
 * Whose word counts. Anyone can paste a marker, reply `reject:`, or open an issue and close it as not planned, and so
 * silence a finding for good.
 */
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

  /** A token with no login writes as a bot. */
  isOurs({ user }: Authored): boolean {
    return (this.#me === null ? user?.type === "Bot" : user?.login === this.#me) || user?.login === WORKFLOW_LOGIN;
  }

  /** The test that the others build on. Null when the token is not allowed to ask. */
  async isMaintainer({ user, author_association = "" }: Authored): Promise<boolean | null> {
    if (MAINTAINERS.includes(author_association)) return true;
    // A private member of the organisation shows as a stranger to a workflow's token.
    return user ? this.#canTriage(user.login) : false;
  }

  async trustsAuthor(written: Authored): Promise<boolean> {
    return this.isOurs(written) || (await this.isMaintainer(written)) === true;
  }

  /** An earlier run may have commented as any app that the maintainers installed. */
  async trustsMarker(comment: Comment): Promise<boolean> {
    return comment.user?.type === "Bot" || this.trustsAuthor(comment);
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

/** The token's own login. Null for a token that has none, as an app's or a workflow's. */
async function whoAmI(github: GitHub): Promise<string | null> {
  try {
    return (await github.request<{ login: string }>("GET /user")).login;
  } catch (error) {
    if (failedWith(error, "forbidden", "not-found")) return null;
    throw error;
  }
}

/** Whether the user may manage the repository's issues. Null when the token is not allowed to ask. */
async function canTriage(github: GitHub, login: string): Promise<boolean | null> {
  try {
    const route = "GET /repos/{owner}/{repo}/collaborators/{login}/permission";
    const { permission, role_name } = await github.request<{ permission: string; role_name?: string }>(route, {
      login,
    });
    // Everybody may read a public repository, and `permission` shows triage as read.
    return role_name === "triage" || !["none", "read", "pull"].includes(permission);
  } catch (error) {
    if (failedWith(error, "not-found")) return false;
    if (failedWith(error, "forbidden", "unauthorized")) return null;
    throw error;
  }
}
