import type { Change, Snapshot } from "../../git/history.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { escapeRegExp, hasWord } from "../../text/names.ts";
import { isUnder } from "../../text/paths.ts";
import type { Context } from "../context.ts";
import { findLoss, latest } from "../history/loss.ts";
import { sourceEdits } from "../history/substitution.ts";
import { findHeir, type Heir } from "../history/successor.ts";
import type { Located, Version } from "../sources.ts";

/** Which definitions a reference means. `scope` is a file or a folder. */
export interface Wanted {
  name: string;
  /** Undefined for a member of anything, or of nothing. */
  owner?: string | undefined;
  scope: string;
}

/** A name that is defined in more files than this is traced through the first of them only. */
const MOST_DEFINERS = 12;
const LONGEST_CHAIN = 8;

async function definitionsIn({ sources }: Context, file: Version, { name, owner }: Wanted): Promise<Located[]> {
  const found = await sources.definitionsOf(file, name);
  return found.filter((one) => one.kind !== "extension" && (owner === undefined || one.owner === owner));
}

export async function definitionsAt(
  context: Context,
  snapshot: Snapshot,
  wanted: Wanted,
  isWanted = (_path: string) => true,
): Promise<Located[]> {
  let holders = (await context.code.holdersAt(snapshot, wanted.name)).filter(
    ({ path }) => isUnder(wanted.scope, path) && isWanted(path),
  );
  if (wanted.owner !== undefined) {
    const withOwner = new Set((await context.code.holdersAt(snapshot, wanted.owner)).map(({ path }) => path));
    holders = holders.filter(({ path }) => withOwner.has(path));
  }
  holders.sort((a, b) => (a.path < b.path ? -1 : 1));
  return (await mapLimited(holders, 8, (file) => definitionsIn(context, file, wanted))).flat();
}

/** The types of that name now, with the blocks that extend them. */
export function typesNow(context: Context, name: string): Promise<Located[]> {
  return context.once(["types", name], async () => {
    const { code, sources } = context;
    await code.learn([name]);
    const keyword = String.raw`\b(?:class|struct|interface|enum|type|trait|module|record|impl\b.*|const|var|let)`;
    const introduces = new RegExp(String.raw`${keyword}\s+(?:\w+(?:::| ))?${escapeRegExp(name)}\b`);
    const found = await mapLimited(code.holdersNow(name), 8, async (file) =>
      file.role === "source" && introduces.test(await sources.text(file.id)) ? sources.definitionsOf(file, name) : [],
    );
    return found.flat();
  });
}

/** Whether a type that is defined now has the member, or may have it in a way that parsing cannot see. */
export async function mayHaveMember(context: Context, owner: string, name: string, seen = new Set<string>()) {
  const { code, sources } = context;
  if (seen.has(owner)) return false;
  seen.add(owner);
  const types = await typesNow(context, owner);
  const withName = new Set(code.holdersNow(name).map(({ path }) => path));
  const files = code.holdersNow(owner).filter(({ path }) => withName.has(path));
  const ownUse = new RegExp(String.raw`(?<![\w.>])(?:(?:self|this|cls)(?:\.|->))?${escapeRegExp(name)}(?!\w)`);
  for (const { file, start, end } of types.filter((type) => withName.has(type.file.path))) {
    if (ownUse.test((await sources.code(file)).slice(start, end))) return true;
  }
  for (const file of files) {
    if ((await definitionsIn(context, file, { name, owner, scope: "" })).length > 0) return true;
    if (hasWord(await sources.code(file), `${owner}.${name}`)) return true;
  }
  for (const { bases, kind } of types) {
    for (const base of bases) {
      // A supertype from another library can have any member. A trait from one adds none that the project defined.
      if ((await typesNow(context, base)).length === 0 && kind !== "extension") return true;
      if (await mayHaveMember(context, base, name, seen)) return true;
    }
  }
  return false;
}

export interface Ending {
  loss: Change;
  /** As it last was. */
  lost: Located;
  /** Whether it was the only definition that the reference could mean. */
  alone: boolean;
}

/** How the definitions at `then` ended: follows them from file to file until none is left in scope. */
export async function traceEnding(context: Context, then: Snapshot, wanted: Wanted): Promise<Ending | null> {
  const { history } = context;
  const traced = new Set<string>();
  let ending: Ending | null = null;
  for (let since = then; ; since = await history.snapshot(ending.loss.commit)) {
    const definitions = await definitionsAt(context, since, wanted);
    const paths = unique(definitions.map(({ file }) => file.path)).filter((path) => !traced.has(path));
    const losses = await mapLimited(paths.slice(0, MOST_DEFINERS), 4, (path) => {
      traced.add(path);
      return lossOf(context, path, since, wanted);
    });
    const loss = await latest(
      history,
      losses.flatMap((found) => found ?? []),
    );
    const [lost] = loss?.before ? await definitionsIn(context, { path: loss.path, id: loss.before.id }, wanted) : [];
    if (!loss || !lost) return ending;
    const meanings = unique(definitions.map(({ file, owner }) => `${file.path.replace(/\.\w+$/, "")} ${owner}`));
    ending = { loss, lost, alone: meanings.length === 1 };
  }
}

function lossOf(context: Context, path: string, since: Snapshot, wanted: Wanted): Promise<Change | null> {
  const holds = async ({ id }: { id: string }) => (await definitionsIn(context, { path, id }, wanted)).length > 0;
  return findLoss(context.history, path, since, holds);
}

/** The definition that took the lost one's place, followed through later renames and moves to the tip. */
export function heirNow(context: Context, { loss, lost }: Pick<Ending, "loss" | "lost">): Promise<Heir | null> {
  const { history, renames, sources } = context;
  return context.once(["heir", loss.commit, loss.path, lost.owner, lost.name], async () => {
    let step = { loss, lost };
    let certain = true;
    for (let length = 0; length < LONGEST_CHAIN; length++) {
      const edits = await sourceEdits(history, renames, step.loss.commit, step.loss.path);
      const heir = await findHeir(sources, edits, step.lost);
      if (!heir) return null;
      certain &&= heir.certain;
      const { name, owner, file } = heir.definition;
      const wanted = { name, owner: owner ?? undefined, scope: "" };
      const entry = history.files.get(file.path);
      const [standing] = entry ? await definitionsIn(context, { path: file.path, id: entry.id }, wanted) : [];
      if (standing) return { definition: standing, certain };
      const next = await lossOf(context, file.path, await history.snapshot(step.loss.commit), wanted);
      const [last] = next?.before ? await definitionsIn(context, { path: next.path, id: next.before.id }, wanted) : [];
      if (!next || !last) return null;
      step = { loss: next, lost: last };
    }
    return null;
  });
}
