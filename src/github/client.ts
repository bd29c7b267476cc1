import type { Octokit } from "@octokit/core";
import type { Git } from "../git/git.ts";
import { SignalboxError } from "../system/errors.ts";
import { findExecutable } from "../system/executables.ts";
import { fetchFor, LOOPBACK_HOSTS } from "../system/http.ts";
import { runProcess } from "../system/process.ts";
import { apiUrl, findSlug, isEnterprise, isSameRepository } from "./address.ts";
import { explainFailure, GitHubError } from "./errors.ts";

const LONGEST_WAIT_SECONDS = 60;
const MOST_WAITS = 2;
const REQUEST_TIMEOUT_MS = 30_000;

export interface GitHubOptions {
  /** `owner/name`, from `--repo`. */
  repo?: string | undefined;
  /** Told before each wait for a rate limit. */
  announce?: ((message: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

type Parameters = Record<string, unknown>;

/** One repository on GitHub. In a route, `{owner}` and `{repo}` are that repository's unless given. */
export interface GitHub {
  /** `owner/name` */
  slug: string;
  hasToken: boolean;
  /** What the repository is called now, which differs from `slug` after a rename. */
  currentSlug(): Promise<string>;
  /**
   * Throws `GitHubError`. A POST is never sent twice, since its first sending may have worked. A write goes to this
   * repository or nowhere: it follows no redirect to another.
   */
  request<T>(route: string, parameters?: Parameters): Promise<T>;
  /** Every page of a list. A failure is thrown after the pages before it were yielded. */
  pages<T>(route: string, parameters?: Parameters): AsyncGenerator<T[]>;
}

/** Makes no request. Throws when nothing tells which repository is meant. */
export async function connectGitHub(git: Git, options: GitHubOptions = {}): Promise<GitHub> {
  const slug = await findSlug(git, options.repo);
  if (!slug) throw new SignalboxError("No remote points at GitHub. Name the repository with --repo owner/name.");
  const url = apiUrl();
  const token = await findToken(git.cwd, url);
  const octokit = await createOctokit(url, token, options);

  const send = async (route: string, parameters: Parameters, to = slug) => {
    options.signal?.throwIfAborted();
    const [owner, repo] = to.split("/");
    const request = {
      ...(route.startsWith("POST") && { retries: 0 }),
      redirect: route.startsWith("GET") ? "follow" : "manual",
    } as const;
    const place = route.includes("{owner}") ? { owner, repo } : {};
    try {
      return await octokit.request(route, { ...place, ...parameters, request });
    } catch (error) {
      options.signal?.throwIfAborted();
      throw explainFailure(error, url.host, token !== undefined);
    }
  };
  let current: string | undefined;
  const currentSlug = async (): Promise<string> => {
    current ??= (await send("GET /repos/{owner}/{repo}", {})).data.full_name;
    return current ?? slug;
  };
  const request = async <T>(route: string, parameters: Parameters = {}, to = slug): Promise<T> => {
    const { status, data } = await send(route, parameters, to);
    if (status < 300) return data;
    // A redirected write has had no effect. Either the repository was renamed, or the issue has left it.
    const renamed = await currentSlug();
    if (!isSameRepository(renamed, to)) return request(route, parameters, renamed);
    throw new GitHubError("moved", `It has moved out of ${slug} since it was read, so nothing was written.`);
  };
  return {
    slug,
    hasToken: token !== undefined,
    currentSlug,
    request,
    async *pages(route, parameters = {}) {
      for (let page = await send(route, { per_page: 100, ...parameters }); ; ) {
        if (!Array.isArray(page.data)) {
          throw new GitHubError("unavailable", `${url.host} did not answer with a list. Check GITHUB_API_URL.`);
        }
        yield page.data;
        const next = /<([^>]+)>; *rel="next"/.exec(page.headers.link ?? "")?.[1];
        if (!next) return;
        // Only the path is taken from the link, so the token never goes to another host.
        const { pathname, search } = new URL(next, url);
        page = await send(`GET ${url.origin}${pathname}${search}`, {});
      }
    },
  };
}

export async function allPages<T>(pages: AsyncIterable<T[]>): Promise<T[]> {
  const items: T[] = [];
  for await (const page of pages) items.push(...page);
  return items;
}

async function findToken(cwd: string, url: URL): Promise<string | undefined> {
  const forEnterprise = isEnterprise(url) ? ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"] : [];
  const given = [...forEnterprise, "GH_TOKEN", "GITHUB_TOKEN"].map((name) => process.env[name]?.trim()).find(Boolean);
  const gh = given ? null : findExecutable("gh");
  if (!gh) return given;
  const host = url.host.replace(/^api\./, "");
  const { code, stdout } = await runProcess([gh.path, "auth", "token", "--hostname", host], {
    cwd,
    timeoutSeconds: 10,
  });
  return (code === 0 && stdout.trim()) || undefined;
}

async function createOctokit(
  url: URL,
  token: string | undefined,
  { announce, signal }: GitHubOptions,
): Promise<Octokit> {
  const [core, { retry }, { throttling }, fetch] = await Promise.all([
    import("@octokit/core"),
    import("@octokit/plugin-retry"),
    import("@octokit/plugin-throttling"),
    fetchFor(url),
  ]);
  const waitIfShort = (seconds: number, _request: unknown, _octokit: unknown, waits: number) => {
    if (seconds > LONGEST_WAIT_SECONDS || waits >= MOST_WAITS) return false;
    announce?.(`GitHub's rate limit was reached. Waiting ${seconds} s.`);
    return true;
  };
  const fetchInTime: typeof fetch = (resource, init) =>
    fetch(resource, {
      ...init,
      signal: AbortSignal.any([AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
  // GitHub asks for seconds between writes. A server on this machine does not.
  const unspaced = { key: () => ({ schedule: async () => {} }) } as never;
  const quiet = () => {};
  return new (core.Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl: url.href.replace(/\/$/, ""),
    userAgent: "signalbox",
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    request: { fetch: fetchInTime },
    retry: {
      retries: 2,
      retryAfterBaseValue: 400,
      doNotRetry: [400, 401, 403, 404, 405, 409, 410, 422, 429, 451, 501],
    },
    throttle: {
      onRateLimit: waitIfShort,
      onSecondaryRateLimit: waitIfShort,
      ...(LOOPBACK_HOSTS.includes(url.hostname) && { write: unspaced, notifications: unspaced }),
    },
  });
}
