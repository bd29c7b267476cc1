import type { Claim, Drift } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Contents } from "../page.ts";

/** When a claim's sentence got its words: `before` the loss, `edited` since then, or written `after` it. */
export type Timing = "before" | "edited" | "after";

/** A claim whose subject the project has lost. */
export interface Case {
  codebase: Codebase;
  claim: Claim;
  drift: Drift;
  contents: Contents;
  timing: Timing;
}

/** A named reason to doubt a finding, or to drop it. Either way it stays in the result. */
export interface Rule {
  name: string;
  outcome: "possible" | "suppressed";
  /** Null when the rule does not apply. */
  why(found: Case): string | null | Promise<string | null>;
}
