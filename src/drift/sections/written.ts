import { squeeze } from "../../findings/citation.ts";
import { isRegular } from "../../git/tree.ts";
import { groupBy, only } from "../../system/collections.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import type { Edit } from "../history/timeline.ts";
import type { Section } from "./section.ts";

/**
 * The commit that wrote each of one page's sections: the one before which less than half of its text stood there. So a
 * mended typo or one more paragraph does not make an old section new. The page is followed through its renames.
 */
export async function dateSections(
  codebase: Codebase,
  page: Version,
  sections: Section[],
): Promise<Map<Section, string>> {
  const dates = new Map<Section, string>();
  let open = sections.map((section) => ({ section, lines: section.text.split("\n").map(squeeze).filter(Boolean) }));
  let [file, age]: [Version | null, number] = [page, -1];
  while (file && open.length > 0) {
    const { path, id }: Version = file;
    const edit: Edit | undefined = codebase.timeline.editsTo(path).find((one) => one.age > age && one.after?.id === id);
    if (!edit) break;
    for (const { section } of open) dates.set(section, edit.commit);
    [file, age] = [await versionBefore(codebase, edit), edit.age];
    const older = file ? squeeze(await codebase.facts.text(file.id)) : "";
    open = open.filter(
      ({ lines }) => 2 * lines.filter((line) => older.includes(line)).join("").length > lines.join("").length,
    );
  }
  return dates;
}

/** What a file was before an edit, under the name that it had then. */
async function versionBefore({ timeline, renames }: Codebase, edit: Edit): Promise<Version | null> {
  const edits = timeline.editsIn(edit.commit);
  const mayBeRenamed = !edit.before && edits.some(({ after }) => !after);
  const from = mayBeRenamed ? (await renames.in(edit.commit)).find(({ to }) => to === edit.path)?.from : undefined;
  const { path, before } = edits.find((one) => one.path === from) ?? edit;
  return isRegular(before) ? { path, id: before.id } : null;
}

/** A file as it was at an earlier commit, followed through its renames. Null when it was not there yet. */
export async function versionAt(codebase: Codebase, file: Version, commit: string): Promise<Version | null> {
  for (let [path, age] = [file.path, -1]; ; ) {
    const id = await codebase.facts.idAt(commit, path);
    if (id) return { path, id };
    const added = codebase.timeline.editsTo(path).find((edit) => !edit.before && edit.age > age);
    const earlier = added && (await versionBefore(codebase, added));
    if (!earlier) return null;
    [path, age] = [earlier.path, added.age];
  }
}

/** A commit's change to the contents of a file. */
export interface Revision extends Pick<Edit, "commit" | "age"> {
  /** Before and after. Empty where the file was not there. */
  texts(): Promise<[string, string]>;
}

/** Those that the commit `base` does not have, newest first, under the file's earlier names too. */
export async function revisionsSince(codebase: Codebase, path: string, base: string, age = -1): Promise<Revision[]> {
  const { timeline, since, facts } = codebase;
  const isLater = (commit: string) =>
    since ? since.includes(commit) : commit !== base && timeline.follows(commit, base);
  const edits = timeline.editsTo(path).filter((edit) => edit.age > age && isLater(edit.commit));
  const revisions: Revision[] = [];
  // A merge has an edit for each parent, and only repeats what its branches did.
  for (const edit of [...groupBy(edits, ({ commit }) => commit).values()].flatMap((own) => only(own) ?? [])) {
    const [before, after] = [await versionBefore(codebase, edit), isRegular(edit.after) ? edit.after : null];
    const texts = () => Promise.all([before ? facts.text(before.id) : "", after ? facts.text(after.id) : ""]);
    if (before?.id !== after?.id) revisions.push({ commit: edit.commit, age: edit.age, texts });
    if (before && before.path !== path)
      return [...revisions, ...(await revisionsSince(codebase, before.path, base, edit.age))];
  }
  return revisions;
}
