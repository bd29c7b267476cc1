import type { CommitFiles } from "../../git/commit-files.ts";
import type { Run } from "../../runs/run.ts";
import type { PreparedReview } from "../plan/prepared.ts";
import type { ChangedFile } from "./change.ts";

/** What every stage of a round works with. */
export interface Round {
  run: Run;
  prepared: PreparedReview;
  head: CommitFiles;
  base: CommitFiles;
  /** The reviewed files, by their paths at the head. */
  change: Map<string, ChangedFile>;
}
