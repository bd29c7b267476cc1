import type { Change, History } from "../../git/history.ts";
import { isRegular } from "../../git/tree.ts";
import { isMarkdown } from "../../project/file-roles.ts";
import { groupBy, mapLimited } from "../../system/collections.ts";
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
  return new Map(
    citations.flatMap((one) => (dating.origins.has(one) ? [[one, dating.origins.get(one) as Origin]] : [])),
  );
}

class Dating {
  readonly origins = new Map<PageCitation, Origin>();
  readonly #history: History;
  readonly #renames: Renames;
  readonly #pages = new RecentCache<Promise<Page>>(100);
  readonly #departures = new RecentCache<Promise<Map<string, Change>>>(2000);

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

  /** The references are new to this page in this commit. They may still have come from elsewhere. */
  async #settle(trails: Trail[], page: Page, { commit, path, before }: Change): Promise<void> {
    const history = this.#history;
    const [parent, ...merged] = (await history.objects.commit(commit)).parents;
    let rest = trails;
    const arrivingFrom = (oldPath: string, moved: Trail[]) =>
      folderOf(oldPath) === folderOf(path)
        ? moved
        : moved.map((trail) => ({ ...trail, movedIn: trail.movedIn ?? commit }));
    const tryPage = async (from: string, oldPath: string, id: string | undefined) => {
      if (!id || rest.length === 0) return;
      const older = await this.page(id);
      const { kept, entered } = stepBack(rest, page, older);
      rest = entered;
      if (kept.length > 0) await this.follow(arrivingFrom(oldPath, kept), older, oldPath, from);
    };
    for (const branch of merged) {
      const { value: last } = await history.changesOffMainline(path, branch).next();
      await tryPage(branch, path, last?.after?.id);
    }
    if (parent && rest.length > 0) {
      const changes = await history.changesIn(commit);
      const renamed = before ? undefined : (await this.#renames.in(commit)).find(({ to }) => to === path);
      if (renamed) await tryPage(parent, renamed.from, changes.get(renamed.from)?.before?.id);
      const departures = await this.#departuresIn(commit);
      const bySource = groupBy(rest, ({ paragraph }) => departures.get(paragraph.text));
      rest = bySource.get(undefined) ?? [];
      for (const [source, moved] of bySource) {
        if (source?.before)
          await this.follow(arrivingFrom(source.path, moved), await this.page(source.before.id), source.path, parent);
      }
    }
    for (const { citation, movedIn } of rest) this.origins.set(citation, { commit, home: path, movedIn });
  }

  /** The paragraphs that a commit took out of a page, by their text. */
  #departuresIn(commit: string): Promise<Map<string, Change>> {
    return this.#departures.get(commit, async () => {
      const pages = [...(await this.#history.changesIn(commit)).values()].filter(({ path }) => isMarkdown(path));
      const departures = new Map<string, Change>();
      await mapLimited(pages.length > 1 ? pages : [], 16, async (change) => {
        if (!isRegular(change.before)) return;
        const after = isRegular(change.after) ? await this.page(change.after.id) : undefined;
        for (const paragraph of (await this.page(change.before.id)).paragraphs) {
          const isLong = paragraph.text.length >= SHORTEST_MOVED_PARAGRAPH;
          if (isLong && !after?.same(paragraph)) departures.set(paragraph.text, change);
        }
      });
      return departures;
    });
  }
}

function stepBack(trails: Trail[], newer: Page, older: Page): { kept: Trail[]; entered: Trail[] } {
  const kept: Trail[] = [];
  const entered: Trail[] = [];
  for (const trail of trails) {
    const paragraph = older.earlierForm(trail.paragraph, newer, (text) => mentions(text, trail.citation));
    if (paragraph) kept.push({ ...trail, paragraph });
    else entered.push(trail);
  }
  return { kept, entered };
}

function mentions(text: string, { reference }: Citation): boolean {
  return hasWord(text, reference.text) && (reference.kind !== "value" || text.includes(reference.literal));
}
