import type { View } from "../../git/view.ts";
import {
  type Acceptance,
  type Acceptances,
  acceptedState,
  readAcceptances,
} from "../../project/shadowrepo/accepted.ts";
import {
  type Absent,
  readShadowRepo,
  type ShadowRepo,
  SPECS_FILE,
  type Spec,
  typeWarnings,
} from "../../project/shadowrepo/specs.ts";
import { groupBy, mapLimited } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readerOf } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Context } from "../context.ts";
import { type AnchorChange, compareAnchor } from "./anchor.ts";

export interface StoredSpecs extends ShadowRepo {
  acceptances: Acceptances;
}

/** The specs as of the view. Many projects keep them out of git; those are read from disk even for a commit. */
export async function loadSpecs(view: View): Promise<StoredSpecs | Absent> {
  const { history, repository } = view;
  const isInView =
    view.isWorkingTree ||
    repository.bare ||
    history.files.has(SPECS_FILE) ||
    (await history.objects.idAt(repository.head, SPECS_FILE)) !== null;
  const read = isInView ? view.read : readerOf(repository.root);
  const found = await readShadowRepo(read, (path) => history.files.has(path));
  return "missing" in found ? found : { ...found, acceptances: await readAcceptances(read) };
}

export function noSpecsError({ missing, hasOtherFiles }: Absent): SignalboxError {
  const detail = hasOtherFiles ? ` (.shadowrepo/ lacks ${missing.join(" and ")})` : "";
  return new SignalboxError(
    `No shadowRepo found. Run /shadowrepo build first.${detail} With signalbox, that is \`signalbox specs build\`.`,
  );
}

/** Everything that differs under each spec since `base`, accepted or not. Specs with no difference are left out. */
export async function surveySpecs(
  context: Context,
  specs: Spec[],
  base: string,
  notes: OutcomeNotes,
): Promise<Map<Spec, AnchorChange[]>> {
  for (const warning of typeWarnings(specs)) notes.warn(warning);
  const snapshot = await context.history.snapshot(base);
  for (const { id, anchors } of specs) if (anchors.length === 0) notes.skipped(id, "it has no anchor");
  const anchors = specs.flatMap((spec) => spec.anchors.map((anchor) => ({ spec, anchor })));
  // In order of file, so that each is parsed once.
  anchors.sort((a, b) => (a.anchor.file < b.anchor.file ? -1 : Number(a.anchor.file > b.anchor.file)));
  const found = new Map<Spec, AnchorChange[]>(specs.map((spec) => [spec, []]));
  const compared = await mapLimited(anchors, 4, ({ anchor }) => compareAnchor(context, anchor, snapshot));
  for (const [index, { spec, anchor }] of anchors.entries()) {
    const changes = compared[index];
    if (changes) found.get(spec)?.push(...changes);
    else {
      notes.skipped(`${spec.id}: ${anchor.file}`, "this anchor names no file that git ever had");
      notes.warn(`The anchor ${anchor.file} of ${spec.id} names no file that git ever had.`);
    }
  }
  return new Map([...found].filter(([, changes]) => changes.length > 0));
}

/** The name under which a change is accepted, within its anchor's file. */
function acceptanceKey({ type, part }: AnchorChange): string {
  return type === "content_changed" ? (part?.name ?? "(file)") : "(path)";
}

export function isAccepted(acceptances: Acceptances, spec: Spec, change: AnchorChange): boolean {
  return acceptedState(acceptances, spec.id, change.anchor.file, acceptanceKey(change)) === change.state;
}

/** The record that accepts exactly these changes. */
export function acceptanceOf(changes: AnchorChange[], commit: string): Acceptance {
  const anchors = [...groupBy(changes, ({ anchor }) => anchor.file)].map(([file, inFile]) => [
    file,
    Object.fromEntries(inFile.map((one) => [acceptanceKey(one), one.state])),
  ]);
  return { accepted_at: new Date().toISOString(), commit, anchors: Object.fromEntries(anchors) };
}

export async function requireSpecs(view: View): Promise<StoredSpecs> {
  const stored = await loadSpecs(view);
  if ("missing" in stored) throw noSpecsError(stored);
  return stored;
}
