import type { Change, Snapshot } from "../../git/history.ts";
import type { Anchor } from "../../project/shadowrepo/specs.ts";
import { qualifiedName } from "../../syntax/definitions.ts";
import { tokensIn } from "../../syntax/tokens.ts";
import { unique } from "../../system/collections.ts";
import { hasWord, occurrences } from "../../text/names.ts";
import type { Context } from "../context.ts";
import type { Version } from "../facts/facts.ts";
import { type Fate, fateSince } from "../history/fate.ts";
import { findLoss } from "../history/loss.ts";
import { heirNow, type NextLoss } from "../history/successor.ts";
import type { Parsed } from "../sources.ts";
import { ABSENT, fingerprintFile, fingerprintOf } from "./fingerprint.ts";
import { type Part, partsOf, symbolName } from "./parts.ts";

const NEIGHBOURHOOD = 40;
const EDGE = "\0".repeat(NEIGHBOURHOOD);

/** One way in which an anchor's code is not as it was. */
export interface AnchorChange {
  type: "content_changed" | "anchor_orphaned" | "anchor_missing";
  anchor: Anchor;
  /** Where the file is now; for a deleted one, where it was. */
  file: string;
  /** Null for the file as a whole. */
  part: Part | null;
  /** What it is like now. An acceptance holds for as long as this stays the same. */
  state: string;
  /** Null when no commit behind the tip did it, as with a base on another branch. */
  commit: string | null;
  /** The new name and file of a definition that left. */
  heir?: { name: string; file: string };
  /** The two versions that were compared. */
  versions?: { before: Version; after: Version };
}

/** The version of the file that the spec was written for. */
interface Baseline {
  file: Version;
  snapshot: Snapshot;
}

/** Null when the anchor's file never existed. */
export async function compareAnchor(context: Context, anchor: Anchor, base: Snapshot): Promise<AnchorChange[] | null> {
  const { history } = context;
  const baseline = await findBaseline(context, anchor, base);
  if (!baseline) return null;
  const changes: AnchorChange[] = [];
  let fate: Fate | null = null;
  if (!history.files.has(anchor.file)) {
    const since = baseline.file.path === anchor.file ? baseline.snapshot : base;
    fate = await fateSince(context, anchor.file, since);
    const moved = { anchor, part: null, commit: fate?.commit ?? null };
    if (!fate?.now) return [{ ...moved, type: "anchor_orphaned", file: anchor.file, state: ABSENT }];
    changes.push({ ...moved, type: "anchor_missing", file: fate.now.path, state: fate.now.path });
  }
  const path = fate?.now?.path ?? anchor.file;
  const now = { path, id: history.files.get(path)?.id as string };
  if (now.id === baseline.file.id) return changes;
  const paths = unique([path, ...(fate?.through ?? []).toReversed(), anchor.file, baseline.file.path]);
  return [...changes, ...(await compareContent(context, anchor, baseline, now, paths))];
}

/** The base's version, unless the spec is younger than the base or its anchor was already dead there. */
export async function findBaseline(context: Context, anchor: Anchor, base: Snapshot): Promise<Baseline | null> {
  const { history, sources } = context;
  const atBase = await versionAtBase(context, anchor.file, base);
  const names = anchor.symbols.map((symbol) => symbolName(symbol).split(".").at(-1) as string);
  const fits = async (id: string) => {
    const text = names.length > 0 ? await sources.text(id) : "";
    return names.length === 0 || names.some((name) => hasWord(text, name));
  };
  if (atBase && (atBase.id === history.files.get(anchor.file)?.id || (await fits(atBase.id)))) {
    return { file: atBase, snapshot: base };
  }
  const later = history.changesSince(base, anchor.file).toReversed();
  const at = async (commit: string, id: string) => ({
    file: { path: anchor.file, id },
    snapshot: await history.snapshot(commit),
  });
  for (const { commit, after } of later) if (after && (await fits(after.id))) return at(commit, after.id);
  if (atBase) return { file: atBase, snapshot: base };
  for await (const { commit, after } of history.changesTo(anchor.file)) if (after) return at(commit, after.id);
  return null;
}

/** An anchor that was mended after a rename names a path that the base does not have yet. */
export async function versionAtBase(
  { history, renames }: Context,
  path: string,
  base: Snapshot,
): Promise<Version | undefined> {
  const visited = new Set<string>();
  for (let current: string | undefined = path; current && !visited.has(current); ) {
    visited.add(current);
    const entry = base.file(current);
    if (entry) return { path: current, id: entry.id };
    const arrival: string | undefined = history.changesSince(base, current).at(-1)?.commit;
    current = arrival && (await renames.in(arrival)).find(({ to }) => to === current)?.from;
  }
  return undefined;
}

function stateOf(part: Part, parsed: Parsed): string {
  return fingerprintOf(part.find(parsed).map((span) => tokensIn(parsed.tokens, span)));
}

/** `paths` are the file's names since the baseline, newest first. */
async function compareContent(context: Context, anchor: Anchor, baseline: Baseline, now: Version, paths: string[]) {
  const { history, sources } = context;
  const lastChange = async (differs: (file: Version) => Promise<boolean>) => {
    for (const path of paths) {
      const change = await findLoss(
        history,
        path,
        baseline.snapshot,
        ({ id }) => id !== now.id && differs({ path, id }),
      );
      if (change) return change;
    }
    return null;
  };
  const changed = {
    type: "content_changed",
    anchor,
    file: now.path,
    versions: { before: baseline.file, after: now },
  } as const;
  const wholeState = (file: Version) =>
    context.once(["state", file.id, file.path], () => fingerprintFile(sources, file));
  if ((await wholeState(now)) === (await wholeState(baseline.file))) return [];
  // A file that is binary or too large has no text, which must not read as if its definitions were removed.
  const isNarrow = (anchor.symbols.length > 0 || anchor.lines !== null) && (await sources.text(now.id)) !== "";
  const [before, after] = isNarrow ? [await sources.parse(baseline.file), await sources.parse(now)] : [];
  const parts = before && after ? partsOf(anchor, before, after) : [];
  if (!before || !after || parts.length === 0) {
    const state = await wholeState(now);
    const change = await lastChange(async (file) => (await wholeState(file)) !== state);
    return [{ ...changed, part: null, state, commit: change?.commit ?? null }];
  }

  const changes: AnchorChange[] = [];
  for (const part of parts) {
    const state = stateOf(part, after);
    if (state === stateOf(part, before)) continue;
    const looksSame = sameCodeTest(part, after);
    const differs = async (file: Version) =>
      !looksSame(await sources.text(file.id)) && stateOf(part, await sources.parse(file)) !== state;
    const question = ["last change", baseline.snapshot.commit, ...paths, part.name, state];
    const change = await context.once(question, async () => {
      const exact = async (file: Version) => stateOf(part, await sources.parse(file)) !== state;
      return (await lastChange(differs)) ?? lastChange(exact);
    });
    const heir = state === ABSENT && change ? await findHeirOf(context, part, change) : undefined;
    changes.push({ ...changed, part, state, commit: change?.commit ?? null, ...(heir && { heir }) });
  }
  return changes;
}

/**
 * Spares parsing a version that has the same code letter for letter. The text around it counts too, since a decorator
 * or a last statement may have been removed, and so does how often its name occurs, for an overload.
 */
function sameCodeTest(part: Part, parsed: Parsed): (text: string) => boolean {
  // The edge of the file is a neighbour too.
  const padded = (text: string) => `${EDGE}${text}${EDGE}`;
  const own = padded(parsed.text);
  const pieces = part.find(parsed).map(({ start, end }) => own.slice(start, end + 2 * NEIGHBOURHOOD));
  const mentions = (text: string) => [...occurrences(text, part.name.split(".").at(-1) as string)].length;
  const expected = mentions(parsed.text);
  return (text) =>
    pieces.length > 0 && pieces.every((code) => padded(text).includes(code)) && mentions(text) === expected;
}

async function findHeirOf(context: Context, part: Part, loss: Change): Promise<AnchorChange["heir"]> {
  const file = { path: loss.path, id: loss.before?.id as string };
  const lost = (await context.sources.outline(file)).find((definition) => qualifiedName(definition) === part.name);
  const { history } = context;
  const nextLoss: NextLoss = async (path, commit, holds) =>
    findLoss(history, path, await history.snapshot(commit), holds);
  const heir = lost && (await heirNow(context, loss, { ...lost, file }, nextLoss));
  return heir ? { name: qualifiedName(heir.definition), file: heir.definition.file.path } : undefined;
}
