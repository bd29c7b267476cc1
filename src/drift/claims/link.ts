import { folderOf, joinInside } from "../../text/paths.ts";
import type { ClaimKind } from "../claim.ts";
import { fateOf } from "../history/fate.ts";
import type { LinkReference } from "../reference.ts";
import { leftBehind, namesOfDeleted, relativeTo } from "./path.ts";

const targetOf = (home: string, { target }: LinkReference) =>
  /^(?:[a-z][a-z0-9+.-]*:|\/|$)/i.test(target) ? null : joinInside(folderOf(home), target);

export const linkClaim: ClaimKind<LinkReference> = {
  touchedBy: namesOfDeleted,

  holds({ layout }, { page, reference }) {
    const target = targetOf(page.path ?? "", reference);
    return target === null || layout.has(target);
  },

  async explain(codebase, claim) {
    const { page, reference } = claim;
    const target = targetOf(page.path ?? "", reference);
    if (target === null || codebase.layout.has(target) || (await codebase.layout.isOutOfSight(target))) return null;
    const fate = await fateOf(codebase, target);
    if (!fate) return leftBehind(codebase, claim, (home) => targetOf(home, reference));
    const { now, commit } = fate;
    const successor = now && {
      ...now,
      text: relativeTo(page.path, now.path, reference.target),
      certain: now.certain && !reference.anchor,
    };
    return { kind: "link", name: target, change: now ? "renamed" : "removed", commit, file: target, successor };
  },
};
