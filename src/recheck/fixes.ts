import { inCommit } from "../drift/describe.ts";
import { isAncestor } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { groupBy } from "../system/collections.ts";
import { linksAfter } from "./mentions.ts";
import { type Signal, signal } from "./result.ts";

const CLOSING_KEYWORDS = "close[sd]?|fix(?:e[sd])?|resolve[sd]?";
const REVERT_SUBJECT = /^(?:Revert|Reapply) "(.*)"(?: \(#\d+\))?$/;

interface Logged {
  id: string;
  parents: string[];
  subject: string;
  message: string;
}

/** The commits that say they fix an issue and still stand. */
export class Fixes {
  readonly #view: View;
  readonly #byIssue: Map<number, { id: string }[]>;

  /** Reads the commits after `oldest`, or all of them, once for the issues with these numbers. */
  static async read(
    view: View,
    oldest: string | null,
    slug: string | null,
    numbers: Set<number | null>,
  ): Promise<Fixes> {
    const { git } = view.history;
    const range = oldest ? `${oldest}..${view.head}` : view.head;
    const log = await git.run(["rev-list", "--topo-order", "--format=%P%n%B%x00", range, "--"]);
    const commits = [...log.matchAll(/commit (\w+)\n(.*)\n([^\0]*)\0/g)].map(
      ([, id = "", parents = "", message = ""]) => ({
        id,
        parents: parents.split(" "),
        subject: message.split("\n", 1)[0] ?? "",
        message,
      }),
    );
    const claims = commits
      .filter(({ message }) => message.match(/(?<=[#/-])\d+/g)?.some((number) => numbers.has(Number(number))))
      .filter(({ subject }) => !REVERT_SUBJECT.test(subject))
      .flatMap(({ id, message }) =>
        linksAfter(CLOSING_KEYWORDS, message, slug, false).map((link) => ({ id, ...link })),
      );
    const reverted = claims.length > 0 ? await findReverted(view, commits) : new Set();
    return new Fixes(
      view,
      groupBy(
        claims.filter((claim) => claim.slug === null && !reverted.has(claim.id)),
        ({ number }) => number,
      ),
    );
  }

  private constructor(view: View, byIssue: Map<number, { id: string }[]>) {
    this.#view = view;
    this.#byIssue = byIssue;
  }

  /** A commit that `then` already had is older than the issue, and meant another by that number. */
  async signalsFor(number: number | null, then: string | null): Promise<Signal[]> {
    const signals: Signal[] = [];
    for (const id of new Set(this.#byIssue.get(number ?? 0)?.map((claim) => claim.id))) {
      if (then && (await isAncestor(this.#view.history.git, id, then))) continue;
      const description = `a fix for #${number} landed ${inCommit(await this.#view.describe(id))}`;
      signals.push(signal("fix-landed", description, [id.slice(0, 7)], { commit: id }));
    }
    return signals;
  }
}

/** `commits` come newest first, so a revert that was itself reverted is known as such when it is reached. */
async function findReverted({ history }: View, commits: Logged[]): Promise<Set<string>> {
  const reverted = new Set<string>();
  for (const [index, { id, subject, message }] of commits.entries()) {
    const named = message.match(/(?<=This reverts commit )[0-9a-f]{7,}/g) ?? [];
    const quoted = REVERT_SUBJECT.exec(subject)?.[1];
    if (reverted.has(id) || (named.length === 0 && !quoted)) continue;
    const older = commits.slice(index + 1);
    const byId = older.filter((commit) => named.some((prefix) => commit.id.startsWith(prefix)));
    // A squash or a rebase leaves only the subject to go by.
    const isQuoted = ({ subject }: Logged) =>
      !!quoted && subject.startsWith(quoted) && /^(?: \(#\d+\))?$/.test(subject.slice(quoted.length));
    for (const { id: target, parents } of byId.length > 0 ? byId : [older.find(isQuoted) ?? []].flat()) {
      const merged =
        parents.length > 1 ? await history.git.run(["rev-list", `${parents[0]}..${target}`, "--"]) : target;
      for (const commit of merged.match(/\w+/g) ?? []) reverted.add(commit);
    }
  }
  return reverted;
}
