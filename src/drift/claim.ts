import type { DRIFT_KINDS } from "../project/drift-kinds.ts";
import type { Codebase } from "./codebase.ts";
import type { Offer } from "./facts/offer.ts";
import type { Region } from "./formats/format.ts";
import type { Edit } from "./history/timeline.ts";
import type { Page } from "./page.ts";
import type { Mention, Reference } from "./reference.ts";

/** A text's claim that something is there. */
export interface Claim<R extends Reference = Reference> extends Mention<R> {
  page: Page;
}

export interface Successor {
  /** What to write in place of the reference's text. */
  text: string;
  /** For a file or a folder, its path from the root. */
  path?: string;
  /** Safe to rewrite with nobody looking. */
  certain: boolean;
}

/** How the project lost what a claim names. Whether the text was there before that is for the rules to say. */
export interface Drift {
  kind: (typeof DRIFT_KINDS)[number];
  /** The bare identifier, or the path as the repository had it. */
  name: string;
  /** `dead` never held, and its commit is the one that wrote it. */
  change: "removed" | "renamed" | "moved" | "changed" | "deprecated" | "dead";
  commit: string;
  /** The file that held it. */
  file: string;
  successor: Successor | null;
  /** A renamed definition's bare new name. */
  newName?: string;
  /** The file that holds a moved definition now. */
  movedTo?: string;
  /** The literal that a constant has now. */
  value?: string;
  /** Why the text may not mean this thing, or the project may still have it. It makes the finding a possible one. */
  doubt?: string | undefined;
  /** For a name: what was offered, and the edit that ended it. */
  lost?: { offer: Offer; edit: Edit };
}

/** Knows one kind of claim. */
export interface ClaimKind<R extends Reference> {
  /** For a kind with a wording of its own: its mentions in a region below a heading, with offsets in the page. Pure. */
  read?(page: string, region: Region, heading: string): Mention<R>[];
  /**
   * For a kind that pages are full of. It is asked once for all the claims that share a key, and false promises that
   * `explain` would give null for them. A claim with no key is always explained.
   */
  sift?: {
    keyOf(reference: R): string | undefined;
    mayHaveDrifted(codebase: Codebase, reference: R): Promise<boolean>;
  };
  /** Null when it holds, or when the timeline shows no loss of it. Most claims should be settled by a look-up. */
  explain(codebase: Codebase, claim: Claim<R>): Promise<Drift | null>;
  /** Whether it plainly resolves now. Asked only to tell what never resolved from what does. */
  holds(codebase: Codebase, claim: Claim<R>): boolean | Promise<boolean>;
  /** A page that has none of these pieces of text, in any case, cannot have been made stale by the edit. */
  touchedBy?(codebase: Codebase, edit: Edit): string[] | Promise<string[]>;
}
