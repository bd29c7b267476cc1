import type { Destination } from "../formats/format.ts";
import type { Way } from "./site.ts";
import type { Tree } from "./tree.ts";

const HOST = String.raw`(?:www\.)?(?:github\.com|raw\.githubusercontent\.com|gitlab\.com|codeberg\.org)`;
const FILE_URL = new RegExp(
  `^https?://${HOST}/([^/]+/[^/]+)/(?:-/)?(?:(?:blob|tree|raw|edit|src/branch)/)?(?:refs/heads/)?(?:main|master|trunk|HEAD)/`,
);
const NAME = new RegExp(String.raw`${HOST}[/:]([\w.-]+/[\w.-]+)`, "g");
/** Where a manifest says which repository it is in. */
const OWN_ADDRESS =
  /^[ \t]*"?(?:repository|repo_url|module|source(?:[ _]code)?(?:_uri)?)"?\s*[:= ]\s*(?:\{[^{}]*\}|.*)/gim;
const MANIFESTS = ["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "composer.json", "mkdocs.yml"];

/** The names, as `owner/name` in lower case, that a repository goes by in its remotes and manifests. */
export async function repositoryNames(tree: Tree, remotes: string): Promise<Set<string>> {
  const manifests = await Promise.all(MANIFESTS.map((path) => tree.text(path)));
  const addresses = [remotes, ...manifests.flatMap((text) => text.match(OWN_ADDRESS) ?? [])].join("\n");
  return new Set([...addresses.matchAll(NAME)].map(([, name = ""]) => name.toLowerCase().replace(/\.git$/, "")));
}

/** The repository whose main branch a URL shows a file of. One that names a tag or a commit cannot go stale. */
export function repositoryOf(url: string): string | undefined {
  return FILE_URL.exec(url)?.[1]?.toLowerCase();
}

export function pathInUrl(url: string): string {
  return url.replace(FILE_URL, "").replace(/\/+$/, "");
}

export function byRepositoryUrl(tree: Tree, { target }: Destination): Way {
  const root = FILE_URL.exec(target)?.[0] ?? "";
  const path = pathInUrl(target);
  return {
    name: "url",
    basis: "file",
    find: async () => ((await tree.real(path)) === null ? null : path),
    spell: async (other) => root + other + (target.endsWith("/") ? "/" : ""),
  };
}
