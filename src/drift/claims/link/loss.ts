import type { Drift } from "../../claim.ts";
import type { Codebase } from "../../codebase.ts";
import type { LinkReference } from "../../reference.ts";
import type { Arrival, View } from "../../sites/follow.ts";
import type { LinkMap } from "./link-map.ts";

/** A link that does not work in one view of its page. */
export interface Broken extends LinkMap {
  codebase: Codebase;
  link: LinkReference;
  view: View;
}

/** How it came to be so. */
export interface Loss extends Pick<Drift, "name" | "change" | "commit" | "file" | "doubt"> {
  /** How the link worked. */
  arrival: Arrival;
  /** Where it should lead now. */
  heir: { path: string; anchor: string | null; certain: boolean } | null;
}
