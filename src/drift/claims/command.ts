import type { ClaimKind } from "../claim.ts";
import type { Offer } from "../facts/offer.ts";
import { indexedPart } from "../facts/words.ts";
import type { CommandReference } from "../reference.ts";
import { isOwnProgram } from "./relevance.ts";
import { findRespelling } from "./renamed.ts";
import { isDerived, plainlyStands, spellingsOf } from "./standing.ts";

/** A subcommand of one of the project's own programs. */
export const commandClaim: ClaimKind<CommandReference> = {
  holds: async (codebase, { reference }) =>
    !(await isOwnProgram(codebase, reference.program)) || codebase.names.isInCode(reference.text),

  async explain(codebase, { reference: { text: name, program }, page: { writtenAt } }) {
    const { names } = codebase;
    const words = spellingsOf(name);
    const losses = await names.losses();
    if (words.every((word) => losses.of(indexedPart(word)).length === 0)) return null;
    if ((await plainlyStands(codebase, name)) || !(await isOwnProgram(codebase, program))) return null;
    const isIt = (offer: Offer) => offer.kind === "command" && offer.name === name;
    const [loss] = await codebase.once(["command gone", name], () => names.endingsOf(words, isIt));
    if (!loss || (await isDerived(codebase, name))) return null;
    if (writtenAt && !(await names.wasOffered(writtenAt, words, isIt, loss))) return null;
    // A framework may name a command after its function or its file.
    const isBuiltOtherwise = (await Promise.all(words.map((word) => names.isInCode(word)))).includes(true);
    const successor = await findRespelling(codebase, name, loss.edit);
    const { commit, path: file } = loss.edit;
    const doubt = isBuiltOtherwise ? "the code still has the word in another spelling" : undefined;
    return {
      kind: "command",
      name,
      change: successor ? "renamed" : "removed",
      commit,
      file,
      successor,
      lost: loss,
      doubt,
    };
  },
};
