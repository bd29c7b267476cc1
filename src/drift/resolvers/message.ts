import { hasWord } from "../../text/names.ts";
import type { Context, Resolver } from "../context.ts";
import type { MessageReference } from "../reference.ts";
import { explainSpelling } from "./spelling.ts";

const longestWord = (text: string) => (text.match(/\w+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), "");

/** Letters and digits alone, so that a string which was only wrapped or quoted anew still matches. */
const letters = (text: string) => text.replace(/\b[fru](?=["'])|\\n|\W/g, "").toLowerCase();

export const messageResolver: Resolver<MessageReference> = {
  phrases: ({ text }) => [text],

  isSuspect: ({ code }, { reference: { text } }) => code.holdersNow(text).length === 0,

  explain(context, { reference: { text } }, then) {
    const isIn = (code: string) => hasWord(code, text) || letters(code).includes(letters(text));
    const standsNow = () => isSpelledNow(context, text, isIn);
    return explainSpelling(context, then.snapshot, {
      kind: "message",
      name: text,
      phrases: [text],
      isIn,
      isMeant: () => true,
      standsNow,
    });
  },
};

async function isSpelledNow({ code, sources }: Context, text: string, isIn: (code: string) => boolean) {
  const word = longestWord(text);
  await code.learn([word]);
  for (const file of code.holdersNow(word)) if (isIn(await sources.code(file))) return true;
  return false;
}
