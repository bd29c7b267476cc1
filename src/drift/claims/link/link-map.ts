import type { Entry } from "../../../git/tree.ts";
import { unique } from "../../../system/collections.ts";
import type { Codebase } from "../../codebase.ts";
import { OUTLINE } from "../../page.ts";
import { repositoryNames, repositoryOf } from "../../sites/repository-urls.ts";
import { INCLUDES, SIGNPOSTS } from "../../sites/signposts.ts";
import { Sites } from "../../sites/sites.ts";
import { type Files, Tree } from "../../sites/tree.ts";

/** What links are followed in. */
export interface LinkMap {
  sites: Sites;
  now: Tree;
  /** The files of now together with every deleted one, as it last was. A link that works only here has lost its target. */
  ever: Tree;
}

export function linkMapOf(codebase: Codebase): Promise<LinkMap> {
  return codebase.once(["link map"], async () => {
    const { history, timeline, facts } = codebase;
    const { paths, files: entries } = history;
    const files: Files = {
      entry: (path) => entries.get(path),
      under: (folder) => (folder ? paths.under(folder) : [...entries.keys()]),
      has: (path) => history.has(path),
      text: (id) => facts.text(id),
      outline: (path, id) => facts.of(OUTLINE, { path, id }),
      signposts: (path, id) => facts.of(SIGNPOSTS, { path, id }),
      includes: (path, id) => facts.of(INCLUDES, { path, id }),
    };
    const lastEntry = (path: string): Entry | undefined =>
      timeline.editsTo(path).find(({ before, after }) => before && !after)?.before;
    const now = new Tree(files);
    const ever = new Tree({
      ...files,
      entry: (path) => entries.get(path) ?? lastEntry(path),
      has: (path) => history.has(path) || timeline.deleted.has(path),
      under: (folder) => unique([...files.under(folder), ...timeline.deleted.under(folder)]),
    });
    return { sites: await Sites.detect(now), now, ever };
  });
}

/** Whether a URL shows a file on this repository's main branch. */
export async function isOwnUrl(codebase: Codebase, url: string): Promise<boolean> {
  const repository = repositoryOf(url);
  if (repository === undefined) return false;
  const names = await codebase.once(["repository names"], async () =>
    repositoryNames((await linkMapOf(codebase)).now, codebase.remoteUrls.join("\n")),
  );
  return names.has(repository);
}
