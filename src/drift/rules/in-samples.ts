import { isRegular } from "../../git/tree.ts";
import { roleOf } from "../../project/file-roles.ts";
import { languageOf } from "../../syntax/languages.ts";
import { mapLimited } from "../../system/collections.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import { WORDS, WordIndex } from "../facts/words.ts";
import type { Rule } from "./rule.ts";

const READS_AT_ONCE = 64;
const MOST_SAMPLES_PARSED = 4;
const DEFINED = /^(?:function|type|variable)$/;

/** Docs explain their samples. What one defines for itself, or still needs though it is deprecated, may be meant. */
export const inSamples: Rule = {
  name: "in-a-sample",
  outcome: "possible",
  async why({ codebase, claim: { reference }, drift: { kind, name, lost, successor } }) {
    if (reference.kind !== "symbol" || !lost || !DEFINED.test(lost.offer.kind)) return null;
    // A macro is there to be defined by its users.
    if (reference.module || successor?.certain || !/[a-z]/.test(name)) return null;
    const { names } = codebase;
    const { files, index } = await samplesOf(codebase);
    for (const file of index
      .find(name)
      .slice(0, MOST_SAMPLES_PARSED)
      .map((place) => files[place] as Version)) {
      if (!(await names.useIn(file, name))) continue;
      if (kind === "deprecated") return `${file.path} still uses it`;
      const { offers, isGenerated } = await names.offersOf(file);
      const isDefined = offers.some((one) => one.name === name && DEFINED.test(one.kind) && !one.reexportOf);
      if (isDefined && !isGenerated) return `${file.path} defines the same name`;
    }
    return null;
  },
};

function samplesOf({ history, facts, once }: Codebase) {
  return once(["samples"], async () => {
    const isSample = (path: string) => !!languageOf(path)?.isCode && /^(?:example|doc)$/.test(roleOf(path));
    const files = [...history.files].flatMap(([path, entry]) =>
      isRegular(entry) && isSample(path) ? [{ path, id: entry.id }] : [],
    );
    return { files, index: new WordIndex(await mapLimited(files, READS_AT_ONCE, (file) => facts.of(WORDS, file))) };
  });
}
