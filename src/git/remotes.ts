import type { Git } from "./git.ts";

export interface Remote {
  name: string;
  url: string;
}

const PREFERRED = ["upstream", "github", "origin"];

/** The canonical one first: in a fork's clone, that is `upstream`. */
export async function listRemotes(git: Git): Promise<Remote[]> {
  const config = (await git.ask(["config", "--get-regexp", "^remote\\..*\\.url$"])) ?? "";
  const remotes = [...config.matchAll(/^remote\.(.+?)\.url (.*)$/gm)].map(([, name = "", url = ""]) => ({ name, url }));
  const rank = ({ name }: Remote) => (PREFERRED.includes(name) ? PREFERRED.indexOf(name) : PREFERRED.length);
  return remotes.sort((a, b) => rank(a) - rank(b));
}

/** Fetches what the refs or commits need. No ref of the user's moves, not even FETCH_HEAD. */
export async function fetchObjects(git: Git, remote: string, sources: string[]): Promise<void> {
  const objectsOnly = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--refmap="];
  await git.run(["fetch", "--quiet", ...objectsOnly, "--", remote, ...sources]);
}
