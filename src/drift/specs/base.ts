import { FETCH_HISTORY, findCommit, isAncestor } from "../../git/repository.ts";
import type { View } from "../../git/view.ts";
import { META_FILE, SPECS_FILE } from "../../project/shadowrepo/specs.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";

const FALLBACK_DEPTH = 20;

/** The commit to compare specs from. Null, with a note, when the clone lacks it. */
export async function findBase(
  view: View,
  recorded: string | null,
  since: string | null,
  notes: OutcomeNotes,
): Promise<string | null> {
  const { history, repository } = view;
  const isShallow = repository.shallowEdge.size > 0;
  // A name such as HEAD would move along with the code, and so never show drift.
  const stored = recorded && /^[0-9a-f]{4,64}$/i.test(recorded) ? await findCommit(history.git, recorded) : null;
  if (stored && (await isAncestor(history.git, stored, history.tip))) return stored;
  if (!recorded && since) return since;

  const mainline = await history.mainline();
  const headAge = mainline.findIndex(({ id }) => id === view.head);
  const twentyBack = mainline[headAge + FALLBACK_DEPTH]?.id;
  if (isShallow && (recorded || !twentyBack)) {
    notes.notChecked("specs", `their base commit is out of reach because ${FETCH_HISTORY}`);
    return null;
  }
  const fallback = twentyBack ?? (mainline.at(-1)?.id as string);
  const fallbackName = twentyBack ? `HEAD~${FALLBACK_DEPTH}` : "the first commit";
  if (!recorded) {
    notes.warn(`${META_FILE} has no last_commit_hash, so specs are compared with ${fallbackName}.`);
    return fallback;
  }

  const lost = `The specs' base commit ${recorded.slice(0, 7)} is not in this history (rebased or squashed?)`;
  const lastEdit = await history.git.ask(["rev-list", "-1", view.head, "--", SPECS_FILE, META_FILE]);
  if (lastEdit) {
    notes.warn(`${lost}. Using ${lastEdit.slice(0, 7)}, the commit that last changed the specs.`);
    return lastEdit;
  }
  if (stored) {
    notes.warn(`${lost}. The specs were never committed, so they are still compared with it.`);
    return stored;
  }
  notes.warn(`${lost}, and the specs were never committed. Using ${fallbackName}.`);
  notes.notChecked(
    `spec drift before ${fallbackName}`,
    `the base commit is lost. Set last_commit_hash in ${META_FILE}`,
  );
  return fallback;
}
