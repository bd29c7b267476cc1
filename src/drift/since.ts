import { requireCommit } from "../git/repository.ts";
import type { View } from "../git/view.ts";

/** The commits that `--since REV` asks about: those behind the tip that REV does not have. */
export interface Since {
  /** The last commit that REV and the tip share, or REV when they share none. */
  fork: string;
  includes(commit: string): boolean;
  /** False when the range runs into the edge of a shallow clone. */
  isWhole: boolean;
}

export async function readSince({ repository, history }: View, revision: string): Promise<Since> {
  const commit = await requireCommit(repository, revision, "--since");
  const [fork, range] = await Promise.all([
    history.git.ask(["merge-base", commit, history.tip]),
    history.git.run(["rev-list", `${commit}..${history.tip}`, "--"]),
  ]);
  const commits = new Set(range.match(/\w+/g));
  const isWhole = ![...repository.shallowEdge].some((edge) => commits.has(edge));
  return { fork: fork ?? commit, includes: (id) => commits.has(id), isWhole };
}
