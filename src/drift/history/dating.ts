import type { Change, History } from "../../git/history.ts";
import { isRegular } from "../../git/tree.ts";
import { isMarkdown } from "../../project/file-roles.ts";
import { groupBy, mapLimited, remember } from "../../system/collections.ts";
import { RecentCache } from "../../system/recent-cache.ts";
import { hasWord } from "../../text/names.ts";
import { folderOf } from "../../text/paths.ts";
import type { Citation, Origin } from "../reference.ts";
import { Page, type Paragraph } from "./paragraphs.ts";
import { Renames } from "./renames.ts";

/** A citation in a page of the repository. */
export interface PageCitation extends Citation {
  home: string;
  line: number;
}

/** A citation on its way back through history, with the form that its paragraph has in the page at hand. */
interface Trail {
  citation: PageCitation;
  paragraph: Paragraph;
  movedIn?: string | undefined;
}

interface Arrival extends Trail {
  path: string;
}

/** Shorter paragraphs, such as a lone list item, recur by chance. */
const SHORTEST_MOVED_PARAGRAPH = 20;

/**
 * When each reference entered its paragraph. The paragraph is followed back through edits, through
 * renames of its page, into the branches that merges brought in, and into a page it was moved from.
 */
export async function dateInPages<C extends PageCitation>(history: History, citations: C[]): Promise<Map<C, Origin>> {
  const dating = new Dating(history);
  await mapLimited([...groupBy(citations, ({ home }) => home)], 16, async ([path, inPage]) => {
    const page = await dating.page(history.files.get(path)?.id as string);
    const trails = inPage.flatMap((citation) => {
      const paragraph = page.at(citation.line);
      return paragraph ? [{ citation, paragraph }] : [];
    });
    await dating.follow(trails, page, path, history.tip);
  });
  await dating.followMoves();
  return new Map(
    citations.flatMap((one) => (dating.origins.has(one) ? [[one, dating.origins.get(one) as Origin]] : [])),
  );
}

class Dating {
  readonly origins = new Map<PageCitation, Origin>();
  readonly #history: History;
  readonly #renames: Renames;
  readonly #pages = new RecentCache<Promise<Page>>(100);
  /** By commit, the trails that it added and that may have come from another page. */
  readonly #arrivals = new Map<string, Arrival[]>();

  constructor(history: History) {
    this.#history = history;
    this.#renames = new Renames(history);
  }

  page(id: string): Promise<Page> {
    return this.#pages.get(id, async () => new Page((await this.#history.objects.text(id)) ?? ""));
  }

  /** `page` is what `path` holds at the commit `from`. */
  async follow(trails: Trail[], page: Page, path: string, from: string): Promise<void> {
    let [open, newer] = [trails, page];
    for await (const change of this.#history.changesTo(path, from)) {
      const older = isRegular(change.before) ? await this.page(change.before.id) : new Page("");
      const { kept, entered } = stepBack(open, newer, older);
      if (entered.length > 0) await this.#settle(entered, newer, change);
      if (kept.length === 0) return;
      [open, newer] = [kept, older];
    }
  }

  /** Ends every trail. They wait for this so that the pages of a commit are read once for all of them. */
  async followMoves(): Promise<void> {
    while (this.#arrivals.size > 0) {
      const waiting = [...this.#arrivals];
      this.#arrivals.clear();
      await mapLimited(waiting, 8, ([commit, arrivals]) => this.#followMovesIn(commit, arrivals));
    }
  }

  /** The references are new to this page in this commit. They may still have come from elsewhere. */
  async #settle(trails: Trail[], page: Page, { commit, path, before }: Change): Promise<void> {
    const history = this.#history;
    const [parent, ...merged] = (await history.objects.commit(commit)).parents;
    let rest = trails;
    const tryPage = async (from: string, oldPath: string, id: string | undefined) => {
      if (!id || rest.length === 0) return;
      const older = await this.page(id);
      const { kept, entered } = stepBack(rest, page, older);
      rest = entered;
      const moved = kept.map((trail) => leaving(oldPath, { ...trail, path }, commit));
      if (moved.length > 0) await this.follow(moved, older, oldPath, from);
    };
    for (const branch of merged) {
      const { value: last } = await history.changesOffMainline(path, branch).next();
      await tryPage(branch, path, last?.after?.id);
    }
    if (parent && !before && rest.length > 0) {
      const renamed = (await this.#renames.in(commit)).find(({ to }) => to === path);
      if (renamed) await tryPage(parent, renamed.from, (await history.changesIn(commit)).get(renamed.from)?.before?.id);
    }
    for (const trail of rest) remember(this.#arrivals, commit, () => []).push({ ...trail, path });
  }

  /** Follows each paragraph that the commit took out of another page. The others began with it. */
  async #followMovesIn(commit: string, arrivals: Arrival[]): Promise<void> {
    for (const { citation, path, movedIn } of arrivals) this.origins.set(citation, { commit, home: path, movedIn });
    const [parent] = (await this.#history.objects.commit(commit)).parents;
    if (!parent) return;
    let rest = arrivals.filter(({ paragraph }) => paragraph.text.length >= SHORTEST_MOVED_PARAGRAPH);
    const sources = [...(await this.#history.changesIn(commit)).values()].filter(
      ({ path, before }) => isMarkdown(path) && isRegular(before) && rest.some((arrival) => arrival.path !== path),
    );
    const pages = await Promise.all(sources.map(({ before }) => this.page(before?.id as string)));
    for (const [index, { path, after }] of sources.entries()) {
      const older = pages[index] as Page;
      const held = rest.filter((one) => one.path !== path && older.same(one.paragraph, wordOf(one)));
      const newer = held.length > 0 && isRegular(after) ? await this.page(after.id) : undefined;
      const moved = new Set(held.filter((one) => !newer?.same(one.paragraph, wordOf(one))));
      if (moved.size === 0) continue;
      rest = rest.filter((arrival) => !moved.has(arrival));
      await this.follow(
        [...moved].map((arrival) => leaving(path, arrival, commit)),
        older,
        path,
        parent,
      );
    }
  }
}

function leaving(oldPath: string, { path, ...trail }: Arrival, commit: string): Trail {
  return folderOf(oldPath) === folderOf(path) ? trail : { ...trail, movedIn: trail.movedIn ?? commit };
}

/** A piece of the reference that no reflow can break. */
const wordOf = ({ citation }: Trail) => citation.reference.text.split(" ", 1)[0] as string;

function stepBack(trails: Trail[], newer: Page, older: Page): { kept: Trail[]; entered: Trail[] } {
  const kept: Trail[] = [];
  const entered: Trail[] = [];
  for (const trail of trails) {
    const paragraph = older.earlierForm(trail.paragraph, newer, wordOf(trail), (text) =>
      mentions(text, trail.citation),
    );
    if (paragraph) kept.push(paragraph === trail.paragraph ? trail : { ...trail, paragraph });
    else entered.push(trail);
  }
  return { kept, entered };
}

function mentions(text: string, { reference }: Citation): boolean {
  return hasWord(text, reference.text) && (reference.kind !== "value" || text.includes(reference.literal));
}
