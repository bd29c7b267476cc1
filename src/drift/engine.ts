import type { History } from "../git/history.ts";
import { listCommits } from "../git/log.ts";
import { absentObjects, fetchAbsent } from "../git/partial-clone.ts";
import type { Repository } from "../git/repository.ts";
import { roleOf } from "../project/file-roles.ts";
import { Cache } from "../system/cache.ts";
import { groupBy, mapLimited, remember, unique } from "../system/collections.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { nextTurn } from "../system/turns.ts";
import { count } from "../text/terminal.ts";
import type { Claim, Drift } from "./claim.ts";
import { kindOf } from "./claims/claims.ts";
import type { Codebase } from "./codebase.ts";
import { type Context, createContext } from "./context.ts";
import { type Doc, type DocScope, docsTouched, mentionsIn, readDoc, selectDocs } from "./docs.ts";
import { formatOf, PLAIN_FORMAT } from "./formats/formats.ts";
import { dateClaim, stoodAt } from "./history/dating.ts";
import { Timeline } from "./history/timeline.ts";
import { Layout } from "./layout.ts";
import { Names } from "./names.ts";
import { Page } from "./page.ts";
import { Product } from "./product.ts";
import type { Timing } from "./rules/rule.ts";
import { RULES, RULES_FOR_ANY_TEXT } from "./rules/rules.ts";
import type { Since } from "./since.ts";

/** The tables whose keys name every object that their values were read from. */
const OF_NAMED_OBJECTS = /^(?:changes|words|uses|offers|definitions|mentions|links|outline)$/;
const PAGES_AT_ONCE = 64;
/** In commits. A longer range nearly always asks about all the code and docs. */
const LONG_RANGE = 100;

/** A claim whose subject the project has lost, and what the rules make of that. */
export interface Stale {
  claim: Claim;
  drift: Drift;
  /** `stale` has evidence on both sides: the page means the thing, and the project has lost it. */
  outcome: "stale" | "possible" | "suppressed";
  /** The rule that doubts or drops it, and its reason. */
  ruling: { rule: string; why: string } | null;
  /** The successor is certain, and nobody has touched the sentence since the loss. */
  isFixable: boolean;
}

export interface EngineOptions {
  notes: OutcomeNotes;
  /** Only what these commits caused. By default, the whole history. */
  since?: Since | null | undefined;
  /** Globs of source files that neither offer a name nor keep one alive. */
  excludeSource?: string[] | undefined;
  cache?: boolean | undefined;
  deadLinks?: boolean | undefined;
  /** Docs that will be asked about, and can be parsed while git lists the history. It changes no result. */
  expected?: DocScope | undefined;
  onRead?: ((what: "docs" | "history", done: number, total: number) => void) | undefined;
}

/** Runs `work` on an engine, and keeps the facts that it worked out for later runs. */
export async function withEngine<T>(
  { repository, history }: { repository: Repository; history: History },
  options: EngineOptions,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  const { notes, since = null, excludeSource = [], onRead } = options;
  const cache = new Cache(options.cache === false ? null : repository.commonDirectory);
  try {
    const context = createContext(history, cache);
    const listed = since ? Promise.resolve(since.window) : listCommits(history.git, [history.tip]);
    const reading = listed.then((commits) => Timeline.read(history, commits, cache));
    const opening = Product.open(context, excludeSource, notes);
    if (!repository.promisor && (!since || since.window.length > LONG_RANGE)) {
      // This fills the wait for git. A fault in it is met again by whoever asks for the same.
      opening.then((product) => readAhead(context, product, options.expected)).catch(() => {});
    }
    const [timeline, product] = await Promise.all([reading, opening]);
    const names = new Names(context, timeline, product, onRead && ((done, total) => onRead("history", done, total)));
    if (repository.promisor) await fetchVersions(history, timeline, repository.promisor, notes);
    return await work(
      new Engine(
        {
          ...context,
          timeline,
          names,
          layout: new Layout(context, timeline.deleted),
          remoteUrls: repository.remoteUrls,
          since,
          deadLinks: options.deadLinks ?? false,
        },
        options,
      ),
    );
  } finally {
    // What was worked out from a missing object is not a fact about it.
    const missed = [...history.objects.missed].map((id) => id.slice(0, 16));
    if (missed.length > 0)
      cache.retain((table, key) => OF_NAMED_OBJECTS.test(table) && !missed.some((id) => key.includes(id)));
    cache.save();
  }
}

async function readAhead(context: Context, product: Product, scope: DocScope | undefined): Promise<void> {
  const aside = new OutcomeNotes();
  const docs = scope ? (await selectDocs(context, scope, aside)).docs : [];
  await mapLimited(docs, PAGES_AT_ONCE, (doc) => readDoc(context, doc, aside));
  await product.read();
}

async function fetchVersions(
  { git, tip, files }: History,
  { commits, edits }: Timeline,
  remote: string,
  notes: OutcomeNotes,
) {
  const absent = await absentObjects(git, unique([tip, ...commits.flatMap(({ parents }) => parents)]));
  const isRead = (path: string) => !!formatOf(path) || /^(?:source|config)$/.test(roleOf(path));
  const versions = [
    ...[...files].flatMap(([path, { id }]) => (isRead(path) ? [id] : [])),
    // git compares every added and deleted file of a commit to tell its renames.
    ...edits.flatMap(({ path, before, after }) => (isRead(path) || !before || !after ? [before?.id, after?.id] : [])),
  ];
  const wanted = unique(versions).filter((id): id is string => absent.has(id ?? ""));
  if (wanted.length > 0 && (await fetchAbsent(git, remote, wanted))) {
    notes.warn(`This is a partial clone, so ${count(wanted.length, "file version")} had to be fetched from ${remote}.`);
  }
}

/** Finds what texts say that the code has left behind. Every job asks it, so that no two can disagree on a line. */
export class Engine {
  readonly codebase: Codebase;
  readonly #options: EngineOptions;
  readonly #sifted = new Map<string, Promise<boolean>>();

  constructor(codebase: Codebase, options: EngineOptions) {
    this.codebase = codebase;
    this.#options = options;
  }

  /** `pages` are those that had to be read: under a range, the ones that it can have made stale. */
  async checkDocs(scope: DocScope): Promise<{ found: Stale[]; pages: Page[]; checked: number; unread: string[] }> {
    const { codebase } = this;
    const { docs, unread } = await selectDocs(codebase, scope, this.#options.notes);
    const wanted = codebase.since ? await docsTouched(codebase, docs) : docs;
    // git reads the history while the docs are being parsed.
    const [pages] = await Promise.all([this.readDocs(wanted), wanted.length > 0 && codebase.names.losses()]);
    return { found: await this.judge(pages), pages, checked: docs.length - wanted.length + pages.length, unread };
  }

  async readDocs(docs: Doc[]): Promise<Page[]> {
    let done = 0;
    const pages = await mapLimited(docs, PAGES_AT_ONCE, async (doc) => {
      const page = await readDoc(this.codebase, doc, this.#options.notes);
      this.#options.onRead?.("docs", ++done, docs.length);
      return page;
    });
    return pages.filter((page) => page !== null);
  }

  /** A text that git does not hold, such as a task or a plan, written at a known commit. */
  readText(text: string, writtenAt: string, path: string | null = null): Page {
    const outline = ((path !== null && formatOf(path)) || PLAIN_FORMAT).outline(text);
    return Page.fromText(text, mentionsIn(text, outline), writtenAt, path);
  }

  /** In the order of the pages, and of the places in each. */
  async judge(pages: Page[]): Promise<Stale[]> {
    const { codebase } = this;
    const found = await mapLimited(pages, PAGES_AT_ONCE, async (page) => {
      // With a full cache a page is then done before the next begins, and leaves the collector less to copy.
      await nextTurn();
      const claims = await this.#sift(page);
      const ruled = claims.map(async (claim) => {
        const drift = await kindOf(claim.reference).explain(codebase, claim);
        return drift && this.#rule(claim, drift);
      });
      return mostSpecific((await Promise.all(ruled)).filter((one) => one !== null));
    });
    return found.flat();
  }

  /** The claims of a page that do not plainly resolve now, whether or not they ever did. */
  async unresolved(page: Page): Promise<Claim[]> {
    const claims = page.mentions.map((mention): Claim => ({ ...mention, page }));
    const holds = await Promise.all(claims.map((claim) => kindOf(claim.reference).holds(this.codebase, claim)));
    return claims.filter((_, index) => !holds[index]);
  }

  /** The claims that may have drifted. */
  async #sift(page: Page): Promise<Claim[]> {
    const asked = page.mentions.map(({ reference }) => {
      const { sift } = kindOf(reference);
      const key = sift?.keyOf(reference);
      return (
        sift && key !== undefined && remember(this.#sifted, key, () => sift.mayHaveDrifted(this.codebase, reference))
      );
    });
    const distinct = unique(asked);
    const given = await Promise.all(distinct);
    const cleared = new Set(distinct.filter((answer, index) => answer && !given[index]));
    return page.mentions
      .filter((_, index) => !cleared.has(asked[index]))
      .map(({ reference, offset }) => ({ reference, offset, page }));
  }

  async #rule(claim: Claim, drift: Drift): Promise<Stale | null> {
    const { codebase } = this;
    const { path, id } = claim.page;
    const work = () => this.#timeOf(claim, drift);
    // Over a whole history, the commit that last changed the page settles all that came before it.
    const last = path && id && !codebase.since && codebase.timeline.editsTo(path).find(({ after }) => after?.id === id);
    const key =
      last &&
      codebase.history.shallowEdge.size === 0 &&
      [last.commit, path, claim.offset, claim.reference.text, drift.commit].join();
    const timing = await (key ? codebase.facts.keep({ name: "timings" }, key, work) : work());
    if (!timing) return null;
    const found = { codebase, claim, drift, timing, contents: await claim.page.contents() };
    // The rules read a page's layout, which an issue does not keep to.
    for (const { name, outcome, why: ask } of claim.page.path === null ? RULES_FOR_ANY_TEXT : RULES) {
      const why = await ask(found);
      if (why) return { claim, drift, outcome, ruling: { rule: name, why }, isFixable: false };
    }
    const isUntouched = timing === "before" || claim.reference.kind === "link";
    return { claim, drift, outcome: "stale", ruling: null, isFixable: !!drift.successor?.certain && isUntouched };
  }

  /** Null when the commits that were asked about neither made the loss nor wrote the claim beside it. */
  async #timeOf(claim: Claim, { commit, change, lost }: Drift): Promise<Timing | null> {
    const { codebase } = this;
    const { timeline, since } = codebase;
    const isAsked = (one: string | null) => one !== null && (!since || since.includes(one));
    if (change === "dead") return isAsked(commit) ? "before" : null;
    const knowsOfLoss = (one: string | null) => one !== null && timeline.follows(one, commit);
    if (claim.page.writtenAt) return knowsOfLoss(claim.page.writtenAt) ? null : "before";
    const parent = timeline.editsIn(commit)[0]?.parent;
    if (isAsked(commit) && parent && (await stoodAt(codebase, claim, parent))) return "before";
    const isBeside = (one: string) => (isAsked(commit) ? !timeline.follows(commit, one) : isAsked(one));
    const writing = await dateClaim(codebase, claim, (one) => knowsOfLoss(one) || isBeside(one));
    // A branch wrote it while another took its subject away, and only their merge is wrong.
    const isRace = isAsked(writing.commit) && !knowsOfLoss(writing.commit);
    if (!isAsked(commit) && !isRace) return null;
    // Histories that were joined later, or a branch that forked before the file came, never held both at once.
    const isApart = !!writing.commit && !!lost && !(await codebase.layout.hadAt(writing.commit, lost.edit.path));
    return isApart || knowsOfLoss(writing.commit) ? "after" : knowsOfLoss(writing.editedIn) ? "edited" : "before";
  }
}

/** Where several readings of one place lost the same thing, as `a.b` and `a.b.c` do with `b`, the shortest says it. */
function mostSpecific(found: Stale[]): Stale[] {
  const same = groupBy(found, ({ claim, drift }) => `${claim.offset} ${drift.name}`);
  const order = ({ outcome, claim }: Stale) => (outcome === "stale" ? 0 : 1000) + claim.reference.text.length;
  return [...same.values()].flatMap((group) =>
    group[0]?.claim.page.path === null ? group : group.sort((a, b) => order(a) - order(b)).slice(0, 1),
  );
}
