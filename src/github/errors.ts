import { messageOf, SignalboxError } from "../system/errors.ts";
import { truncate } from "../text/terminal.ts";

/** `moved` is an issue that was transferred to another repository. */
export type GitHubFailure =
  "moved" | "unauthorized" | "forbidden" | "not-found" | "rate-limited" | "rejected" | "unavailable";

/** A failed call. After `unavailable`, a write may or may not have happened. */
export class GitHubError extends SignalboxError {
  override name = "GitHubError";
  readonly failure: GitHubFailure;

  constructor(failure: GitHubFailure, message: string, cause?: unknown) {
    super(message, { cause });
    this.failure = failure;
  }
}

interface RequestFailure {
  status?: number;
  response?: { headers: Record<string, string | undefined> };
}

const SIGN_IN = "Set GH_TOKEN, or run `gh auth login`.";

export function explainFailure(error: unknown, host: string, hasToken: boolean): GitHubError {
  const { status = 0, response } = error as RequestFailure;
  const said = truncate(messageOf(error).replace(/ - https?:\S+$/, ""), 200);
  const fail = (failure: GitHubFailure, message: string) => new GitHubError(failure, message, error);
  if (!response)
    return fail(
      "unavailable",
      `Cannot reach GitHub at ${host} (${said}). Check the network and HTTPS_PROXY, then try again.`,
    );
  const { "x-ratelimit-remaining": remaining, "x-ratelimit-reset": reset } = response.headers;
  const isLimit = status === 403 ? remaining === "0" || /rate limit/i.test(said) : /submitted too quickly/.test(said);
  if (status === 429 || isLimit) {
    const resets = new Date(Number(reset) * 1000);
    const when = remaining === "0" && resets.getTime() ? `after ${resets.toISOString().slice(11, 16)} UTC` : "later";
    return fail("rate-limited", `GitHub's rate limit is spent. Try again ${when}.${hasToken ? "" : ` ${SIGN_IN}`}`);
  }
  if (status === 401)
    return fail("unauthorized", `GitHub ${hasToken ? "refused the token" : "wants a token"} (401). ${SIGN_IN}`);
  if (status === 403) return fail("forbidden", `GitHub denied access (403: ${said}). Check the token's permissions.`);
  if (status === 404 || status === 410) {
    return fail("not-found", `GitHub found nothing there (${status}). Check the name, and that the token can see it.`);
  }
  if (status < 500) return fail("rejected", `GitHub rejected the request (${status}: ${said}).`);
  return fail("unavailable", `GitHub failed (${status}). Try again later.`);
}

export function failedWith(error: unknown, ...failures: GitHubFailure[]): error is GitHubError {
  return error instanceof GitHubError && failures.includes(error.failure);
}
