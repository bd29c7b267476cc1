import type { Git } from "../git/git.ts";
import { listRemotes } from "../git/remotes.ts";
import { SignalboxError } from "../system/errors.ts";

const SLUG = /^(?:(?:https?:\/\/)?[\w-]+(?:\.[\w-]+)+\/)?(\w[\w-]*\/(?!\.+$)[\w.-]+?)(?:\.git)?\/?$/;
const REMOTE_URL = /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|[:/])(\w[\w-]*\/[\w.-]+?)(?:\.git)?\/?$/;

export function apiUrl(): URL {
  const text = process.env.GITHUB_API_URL || "https://api.github.com";
  if (URL.canParse(text) && /^https?:/.test(text)) return new URL(text);
  throw new SignalboxError("GITHUB_API_URL is not a URL. Set it to one such as https://HOST/api/v3, or unset it.");
}

/** `owner/name` in a remote's URL. A server other than GitHub's own counts only when GITHUB_API_URL is set. */
export function slugOfRemote(url: string): string | null {
  const [, host = "", slug = null] = REMOTE_URL.exec(url) ?? [];
  // An SSH alias, such as github-work, has no dot.
  const isGitHub = /^(?:(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?|[\w-]*github[\w-]*)$/i.test(host);
  return isGitHub || process.env.GITHUB_API_URL ? slug : null;
}

/** `owner/name` from `--repo`, the environment or the remotes, in that order. Null when none tells. */
export async function findSlug(git: Git, flag?: string): Promise<string | null> {
  const { GH_REPO, GITHUB_REPOSITORY } = process.env;
  for (const [source, text] of Object.entries({ "--repo": flag, GH_REPO, GITHUB_REPOSITORY })) {
    if (!text) continue;
    const slug = SLUG.exec(text)?.[1];
    if (slug) return slug;
    throw new SignalboxError(`${source} is "${text}", which names no repository. Write it as owner/name.`);
  }
  return (await listRemotes(git)).map(({ url }) => slugOfRemote(url)).find(Boolean) ?? null;
}

/** The remote that points at the repository, if any does. */
export async function remoteOf(git: Git, slug: string): Promise<string | undefined> {
  return (await listRemotes(git)).find(({ url }) => slugOfRemote(url)?.toLowerCase() === slug.toLowerCase())?.name;
}
