import { TOO_LARGE } from "../git/objects.ts";
import { type Entry, isRegular, LINK_MODE } from "../git/tree.ts";
import { isOwnRecord, roleOf } from "../project/file-roles.ts";
import { globMatcher } from "../project/globs.ts";
import { mapLimited } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { nextTurn } from "../system/turns.ts";
import { decode } from "../text/decode.ts";
import { escapeRegExp } from "../text/names.ts";
import { folderOf, isUnder, joinInside } from "../text/paths.ts";
import { CLAIM_KINDS } from "./claims/claims.ts";
import { leadsElsewhere } from "./claims/link.ts";
import type { Codebase } from "./codebase.ts";
import type { Context } from "./context.ts";
import type { Fact, Version } from "./facts/facts.ts";
import type { Outline } from "./formats/format.ts";
import { formatOf, isUnreadDoc } from "./formats/formats.ts";
import { OUTLINE, Page } from "./page.ts";
import { readLinks, readMentions } from "./reading/mentions.ts";
import { readsAsRecord, recordByPath } from "./records.ts";
import type { Mention } from "./reference.ts";
import { INCLUDES, SIGNPOSTS, signpostsOf } from "./sites/signposts.ts";

const TEST_DATA = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|__snapshots__)\//;
const OUR_SKILL = /^\.(?:claude|agents)\/skills\/signalbox-(?:check|recheck|recover|review|scan)\/SKILL\.md$/;
const LONGEST_CHAIN_OF_LINKS = 8;
/** A range that changes more than this is not worth narrowing down: it touches most pages. */
const MOST_EDITS_NARROWED = 60;

const READS_AS_RECORD: Fact<boolean> = { name: "is-record", make: readsAsRecord };

export interface DocScope {
  /** Files and folders that the user named, from the root. Empty for the whole repository. */
  paths: string[];
  ignore: string[];
}

export interface Doc extends Version {
  /** Its path below the folder that the user named, by which rules judge its kind. Empty when it was named itself. */
  unnamedPath: string;
}

export interface Docs {
  docs: Doc[];
  /** The files in a doc format that is not read. */
  unread: string[];
}

export function mentionsIn(text: string, outline: Outline): Mention[] {
  return readMentions(
    text,
    outline,
    CLAIM_KINDS.flatMap(({ read }) => read ?? []),
  );
}

/** The docs in scope. Those that are left out by rule get a note. */
export async function selectDocs(context: Context, scope: DocScope, notes: OutcomeNotes): Promise<Docs> {
  const { history } = context;
  const isIgnored = await globMatcher(scope.ignore);
  const named = await Promise.all(scope.paths.map((path) => followLinks(context, path, notes)));
  const folders = scope.paths.length > 0 ? named.flat().sort((a, b) => b.length - a.length) : [""];
  const selected: Docs = { docs: [], unread: [] };
  for (const [path, entry] of history.files) {
    if (!formatOf(path) && !isUnreadDoc(path)) continue;
    const folder = folders.find((one) => isUnder(one, path));
    if (folder === undefined || !isRegular(entry) || isOwnRecord(path)) continue;
    const unnamedPath = path.slice(folder ? folder.length + 1 : 0);
    const why =
      unnamedPath &&
      ((isIgnored(path) && "it matches an ignore glob") ||
        (OUR_SKILL.test(path) && "it is a skill of signalbox, and not about this project") ||
        ((roleOf(unnamedPath) === "vendored" || TEST_DATA.test(unnamedPath)) && "it is vendored or test data"));
    if (formatOf(path) && why) notes.skipped(path, why);
    else if (formatOf(path)) selected.docs.push({ path, id: entry.id, unnamedPath });
    else if (!why) selected.unread.push(path);
  }
  return selected;
}

/** What a named path stands for: itself or, for a symbolic link, the file or folder at its end. */
async function followLinks({ history, facts }: Context, named: string, notes: OutcomeNotes): Promise<string[]> {
  let path: string | null = named;
  for (let step = 0; step < LONGEST_CHAIN_OF_LINKS && path !== null; step++) {
    const entry: Entry | undefined = history.files.get(path);
    if (entry?.mode !== LINK_MODE) {
      if (step === 0 || history.has(path)) return [path];
      break;
    }
    const target = await facts.text(entry.id);
    path = target.startsWith("/") ? null : joinInside(folderOf(path), target);
  }
  notes.notChecked(named, "it is a symbolic link to nothing that this repository holds. Name the file itself");
  return [];
}

/** Of a range, the docs that it changed, and those that spell something which it took away. */
export async function docsTouched(codebase: Codebase, docs: Doc[]): Promise<Doc[]> {
  const { timeline, facts } = codebase;
  if (timeline.edits.filter(({ before }) => before).length > MOST_EDITS_NARROWED) return docs;
  const touching = timeline.edits.flatMap((edit) =>
    CLAIM_KINDS.map(({ touchedBy }) => touchedBy?.(codebase, edit) ?? []),
  );
  const pieces = [...new Set((await Promise.all(touching)).flat())].filter(Boolean);
  // A link may spell a file's name with escapes, so any of the name's words will do.
  const spelled = pieces.map((piece) =>
    /[^\w .:/-]| /.test(piece) && /\.\w+$/.test(piece) ? piece.replace(/^.*[^\w.-]/, "") : piece,
  );
  const pattern = spelled.length > 0 ? new RegExp(spelled.map(escapeRegExp).join("|"), "i") : null;
  const touched = await mapLimited(
    docs,
    64,
    async ({ path, id }) => timeline.editsTo(path).length > 0 || !!pattern?.test(await facts.text(id)),
  );
  return docs.filter((_, index) => touched[index]);
}

/** A changelog has thousands of links to commits and issues. */
const mayLeadHere = ({ reference }: Mention) => reference.kind !== "link" || !leadsElsewhere(reference);

/** Null, with a note, for a file that cannot be read. Of a record of the past only the links are read. */
export async function readDoc({ facts, history }: Context, doc: Doc, notes: OutcomeNotes): Promise<Page | null> {
  const byPath = recordByPath(doc.unnamedPath);
  const isRecord = byPath === "record" || (byPath === "ask" && (await facts.of(READS_AS_RECORD, doc)));
  const table = { name: isRecord ? "links" : "mentions" };
  const read = await facts.keep<Mention[] | string>(table, doc.id + doc.path, async () => {
    const bytes = await history.objects.bytes(doc.id);
    const text = bytes && decode(bytes);
    if (text === null) return bytes ? "it is not text" : `it is ${TOO_LARGE}`;
    await nextTurn();
    const outline = await OUTLINE.make(text, doc.path);
    // Kept now, so that a link into the page does not have it parsed again.
    const { includes } = await facts.keep(SIGNPOSTS, doc.id + doc.path, async () => signpostsOf(outline));
    await facts.keep(INCLUDES, doc.id + doc.path, async () => includes);
    return isRecord ? readLinks(outline).filter(mayLeadHere) : mentionsIn(text, outline);
  });
  if (typeof read === "string") {
    if (doc.unnamedPath) notes.skipped(doc.path, read);
    else notes.notChecked(doc.path, read);
    return null;
  }
  if (isRecord)
    notes.skipped(
      doc.path,
      "it is a record of the past, so only its links are checked. Name it as PATH to check the rest",
    );
  return Page.inRepository(facts, doc, read, doc.unnamedPath);
}
