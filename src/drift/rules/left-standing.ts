import { hasWord } from "../../text/names.ts";
import { baseName, folderOf, foldersAbove } from "../../text/paths.ts";
import type { Drift } from "../claim.ts";
import { isForeignModule } from "../claims/relevance.ts";
import { editsSince } from "../history/dating.ts";
import { MANIFESTS } from "../layout.ts";
import type { Case, Rule } from "./rule.ts";

// People who knew of the loss have worked on the page and left the name there, which is as often meant as overlooked.

/** These can be followed or run as they stand, so no reading makes them right. */
const ACTED_ON: Drift["kind"][] = ["link", "script", "path", "value", "requirement"];
const SURVIVAL = { seconds: 548 * 86_400, edits: 5 };
/** A page with this many edits since the loss is being looked after. */
const LOOKED_AFTER = 3;

const laterEdits = ({ codebase, claim, drift }: Case) =>
  ACTED_ON.includes(drift.kind) ? [] : editsSince(codebase, claim.page, drift.commit);

export const longSurvived: Rule = {
  name: "long-survived",
  outcome: "possible",
  async why(found) {
    const { history } = found.codebase;
    const edits = laterEdits(found);
    const last = edits.find(({ commit }) => commit !== history.tip);
    if (!last || edits.length < SURVIVAL.edits) return null;
    const [edited, lost] = await Promise.all([last.commit, found.drift.commit].map((id) => history.objects.commit(id)));
    const isLong = edited && lost && edited.time - lost.time > SURVIVAL.seconds;
    return isLong ? `it has outlasted ${edits.length} edits of its page over more than 18 months` : null;
  },
};

export const keptByAuthor: Rule = {
  name: "kept-by-author",
  outcome: "possible",
  async why(found) {
    const { codebase, claim, drift, contents, timing } = found;
    const edits = laterEdits(found);
    const oldest = edits.at(-1);
    if (!oldest) return null;
    const own = edits.find(({ commit }) => commit === drift.commit);
    if (drift.kind === "deprecated" && own) return "the commit that deprecated it edited this page, and kept the name";
    const line = contents.text.split("\n")[contents.lineAt(claim.offset) - 1]?.trim() ?? "";
    const hasLine = async (entry?: { id: string }) => !!entry && (await codebase.facts.text(entry.id)).includes(line);
    if (timing === "edited" && own && (await hasLine(own.after)) && !(await hasLine(own.before))) {
      return "the commit that made the change rewrote this line, and kept the name";
    }
    const isRewritten = edits.length >= LOOKED_AFTER && !drift.successor?.certain && !(await hasLine(oldest.before));
    return isRewritten ? "its line was written anew since the change, on a page that is looked after" : null;
  },
};

/** An integration that leaves for a repository of its own often keeps its page here. */
export const movedOut: Rule = {
  name: "moved-out",
  outcome: "possible",
  async why(found) {
    const { codebase, claim, drift } = found;
    if (!drift.lost || drift.lost.edit.after || drift.successor) return null;
    const folders = foldersAbove(drift.file).filter((folder) => folder && !codebase.layout.has(folder));
    const tookPackage = codebase.timeline
      .editsIn(drift.commit)
      .some(({ path, after }) => !after && MANIFESTS.includes(baseName(path)) && folders.includes(folderOf(path)));
    if (tookPackage && laterEdits(found).some(({ commit }) => commit === drift.commit)) {
      return "the commit that took its package away edited this page, and kept the name";
    }
    const topics = [...folders.map(baseName), baseName(drift.file).replace(/\..*/, "")];
    for (const { reference } of claim.page.mentions) {
      const used = reference.kind === "symbol" ? reference.module : reference.kind === "dependency" && reference.text;
      const isNamedAlike = used && topics.some((topic) => hasWord(used.replace(/[-_]/g, " "), topic));
      if (isNamedAlike && (await isForeignModule(codebase, used)))
        return `the page uses ${used}, which may have it now`;
    }
    return null;
  },
};
