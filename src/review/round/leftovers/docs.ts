import { describeDrift } from "../../../drift/describe.ts";
import type { Engine } from "../../../drift/engine.ts";
import { groupBy, unique } from "../../../system/collections.ts";
import type { Leftover } from "./leftover.ts";

/** What `check --since` would say of the change, once for each name on a page. */
export async function leftoversInDocs(engine: Engine, ignore: string[]): Promise<Leftover[]> {
  const { found } = await engine.checkDocs({ paths: [], ignore });
  const stale = found.filter(({ outcome }) => outcome === "stale");
  const leftovers: Leftover[] = [];
  for (const same of groupBy(stale, ({ claim, drift }) => `${claim.page.path}\0${drift.name}`).values()) {
    for (const { claim, drift } of same.slice(0, 1)) {
      const { lineAt } = await claim.page.contents();
      leftovers.push({
        file: claim.page.path as string,
        lines: unique(same.map((one) => lineAt(one.claim.offset))),
        severity: "MINOR",
        name: drift.name,
        fate: describeDrift(claim.reference, drift),
        successor: drift.successor?.text ?? drift.value ?? null,
      });
    }
  }
  return leftovers;
}
