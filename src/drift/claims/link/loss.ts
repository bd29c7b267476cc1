import type { Claim, Drift } from "../../claim.ts";
import type { Codebase } from "../../codebase.ts";
import { dateClaim, type Writing } from "../../history/dating.ts";
import type { LinkReference } from "../../reference.ts";
import type { Arrival, View } from "../../sites/follow.ts";
import type { LinkMap } from "./link-map.ts";

/** A link that does not work in one view of its page. */
export interface Broken extends LinkMap {
  codebase: Codebase;
  claim: Claim<LinkReference>;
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

/** How many characters of a page's earlier versions are read to date one link. Only a long changelog has more. */
const MOST_READ = 10_000_000;

export function writingOf(codebase: Codebase, claim: Claim): Promise<Writing> {
  const { page, offset } = claim;
  if (page.id === null) return dateClaim(codebase, claim);
  return codebase.once(["link written", page.path, offset], async () => {
    let versions = MOST_READ / (await page.contents()).text.length;
    return dateClaim(codebase, claim, () => versions-- > 0);
  });
}
