import type { ClaimKind } from "../claim.ts";
import type { ScriptReference } from "../reference.ts";

export const scriptClaim: ClaimKind<ScriptReference> = {
  holds: ({ names }, { reference }) => names.isInCode(reference.text),

  async explain({ names }, { reference: { text: name, runner } }) {
    const [loss] = await names.endingsOf(
      [name],
      (offer) => offer.kind === "script" && offer.owner === runner && offer.name === name,
    );
    if (
      !loss ||
      (await names.offersAround(name, 20)).some(({ offers }) =>
        offers.some((offer) => offer.kind === "script" && offer.name === name),
      )
    )
      return null;
    return { kind: "script", name, change: "removed", commit: loss.edit.commit, file: loss.edit.path, successor: null };
  },
};
