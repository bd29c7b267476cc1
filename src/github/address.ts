import type { Git } from "../git/git.ts";
import { listRemotes } from "../git/remotes.ts";
import { SignalboxError } from "../system/errors.ts";
import { LOOPBACK_HOSTS } from "../system/http.ts";

const SLUG = /^(?:(?:https?:\/\/)?([\w-]+(?:\.[\w-]+)+)(?::\d+)?\/)?(\w[\w-]*\/(?!\.+$)[\w.-]+?)(?:\.git)?\/?$/;
const REMOTE_URL = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])(\w[\w-]*\/[\w.-]+?)(?:\.git)?\/?$/;

export function apiUrl(): URL {
  const text = process.env.GITHUB_API_URL || "https://api.github.com";
  if (URL.canParse(text) && /^https?:/.test(text)) return new URL(text);
  throw new SignalboxError("GITHUB_API_URL is not a URL. Set it to one such as https://HOST/api/v3, or unset it.");
}

const GITHUB_COM = /^(?:ssh\.|www\.)?github\.com$/i;

/** Whether the API is that of GitHub Enterprise, which has repositories of its own under the same names. */
export function isEnterprise({ hostname, pathname }: URL): boolean {
  return hostname.endsWith(".ghe.com") || (/^\/api\/v3\/?$/.test(pathname) && !LOOPBACK_HOSTS.includes(hostname));
}

/** Whether the API in use answers for the pages at `host`. A gateway stands for github.com or GITHUB_SERVER_URL. */
export function isServedHost(host: string): boolean {
  const api = apiUrl();
  if (GITHUB_COM.test(host)) return !isEnterprise(api);
  const names = LOOPBACK_HOSTS.includes(api.hostname) ? LOOPBACK_HOSTS : [api.hostname.replace(/^api\./, "")];
  const pages = URL.parse(process.env.GITHUB_SERVER_URL ?? "")?.hostname;
  return [...names, pages].includes(host.toLowerCase());
}

/** An address on another server must not be looked up on this one, where its name may be a stranger's. */
export function requireServedHost(host: string | undefined, source: string): void {
  if (!host || isServedHost(host)) return;
  const api = GITHUB_COM.test(host) || host.endsWith(".ghe.com") ? `api.${host}` : `${host}/api/v3`;
  throw new SignalboxError(
    `${source} is on ${host}, but requests go to ${apiUrl().host}. Set GITHUB_API_URL=https://${api}, with a token for that server.`,
  );
}

export function isSameRepository(slug: string | null | undefined, other: string | null | undefined): boolean {
  return slug?.toLowerCase() === other?.toLowerCase();
}

/** `owner/name` in a remote's URL. A server other than GitHub's own counts only when GITHUB_API_URL is set. */
export function slugOfRemote(url: string): string | null {
  const [, host = "", slug = null] = REMOTE_URL.exec(url) ?? [];
  if (GITHUB_COM.test(host)) return isServedHost(host) ? slug : null;
  // An SSH alias, such as github-work, has no dot.
  const isAlias = /^(?:github\.com-[\w-]+|[\w-]*github[\w-]*)$/i.test(host);
  return isAlias || process.env.GITHUB_API_URL ? slug : null;
}

/** `owner/name` from `--repo`, the environment or the remotes, in that order. Null when none tells. */
export async function findSlug(git: Git, flag?: string, { offline = false } = {}): Promise<string | null> {
  const { GH_REPO, GITHUB_REPOSITORY } = process.env;
  for (const [source, text] of Object.entries({ "--repo": flag, GH_REPO, GITHUB_REPOSITORY })) {
    if (!text) continue;
    const [, host, slug] = SLUG.exec(text) ?? [];
    if (!offline) requireServedHost(host, source);
    if (slug) return slug;
    throw new SignalboxError(`${source} is "${text}", which names no repository. Write it as owner/name.`);
  }
  return (await listRemotes(git)).map(({ url }) => slugOfRemote(url)).find(Boolean) ?? null;
}

/** The remote that points at the repository, if any does. */
export async function remoteOf(git: Git, slug: string): Promise<string | undefined> {
  return (await listRemotes(git)).find(({ url }) => isSameRepository(slugOfRemote(url), slug))?.name;
}
