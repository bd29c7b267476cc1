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
