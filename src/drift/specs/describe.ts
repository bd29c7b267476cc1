import type { CommitNote } from "../../git/view.ts";
import { inCommit } from "../describe.ts";
import type { AnchorChange } from "./anchor.ts";
import { ABSENT } from "./fingerprint.ts";

export function describeChange(
  { type, anchor, file, part, state, heir }: AnchorChange,
  note: CommitNote | null,
): string {
  const when = note ? inCommit(note) : "since the base commit";
  if (type === "anchor_orphaned") return `${file} was deleted ${when}`;
  if (type === "anchor_missing") return `${anchor.file} was renamed to ${file} ${when}`;
  if (!part) return `${file} changed ${when}`;
  const subject = `${part.name} in ${file}${part.isUsed ? ", which the anchored code uses," : ""}`;
  if (heir?.name === part.name) return `${subject} was moved to ${heir.file} ${when}`;
  if (heir)
    return `${subject} was renamed to ${heir.name}${heir.file === file ? "" : ` (now in ${heir.file})`} ${when}`;
  return `${subject} ${state === ABSENT ? "was removed" : "changed"} ${when}`;
}
