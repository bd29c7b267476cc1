import { roleOf } from "../../project/file-roles.ts";
import { unique } from "../../system/collections.ts";
import type { Claim, ClaimKind } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Version } from "../facts/facts.ts";
import { versionsOf } from "../names.ts";
import type { MessageReference } from "../reference.ts";
import { IS_TOOL } from "../tools.ts";
import { isOwnProgram } from "./relevance.ts";

const MOST_VERSIONS_READ = 6;
/** Of a line of output, this much of its words must have been the program's own, and not filled in. */
const OWN_SHARE = 0.7;
/** In lines. */
const LONGEST_SAMPLE = 6;

/** Letters and digits alone, so that a string which was only wrapped or quoted anew still matches. */
const letters = (text: string) => text.replace(/\b[fru](?=["'])|\\n|\W/g, "").toLowerCase();

/** Each three plain words in a row. */
function phrasesOf(text: string): string[] {
  return [...text.matchAll(/(?<!\w)(?=([A-Za-z]+ [A-Za-z]+ [A-Za-z]+)(?!\w))/g)].map(([, phrase = ""]) => phrase);
}

/** An error that an issue quotes, or a line of sample output. */
export const messageClaim: ClaimKind<MessageReference> = {
  holds: async (codebase, { reference }) => !!reference.isOutput || (await isPrinted(codebase, reference)),

  async touchedBy({ names, sources }, edit) {
    const { old, now } = versionsOf(edit);
    if (!old || !names.isProduct(edit.path)) return [];
    const [before, after] = [await sources.text(old.id), now ? await sources.text(now.id) : ""];
    const kept = new Set(after.split("\n"));
    const removed = before.split("\n").filter((line) => !kept.has(line) && /["'`]/.test(line));
    return removed.flatMap(phrasesOf).filter((phrase) => !after.includes(phrase));
  },

  async explain(codebase, claim) {
    const { names, timeline } = codebase;
    const { reference } = claim;
    const { writtenAt } = claim.page;
    const losses = await names.losses();
    const edits = unique(phrasesOf(reference.text).flatMap((phrase) => losses.of(phrase))).sort(
      (a, b) => a.age - b.age,
    );
    if (edits.length === 0 || (await isPrinted(codebase, reference))) return null;
    for (const edit of edits.filter(({ path }) => roleOf(path) === "source").slice(0, MOST_VERSIONS_READ)) {
      const { old, now } = versionsOf(edit);
      if (!old || !(await prints(codebase, old, reference)) || (now && (await prints(codebase, now, reference))))
        continue;
      if (writtenAt && (timeline.follows(writtenAt, edit.commit) || !(await wasPrinted(writtenAt)))) return null;
      return {
        doubt: reference.isOutput ? await doubtAbout(codebase, claim, now) : undefined,
        kind: "output",
        name: reference.text,
        change: "removed",
        commit: edit.commit,
        file: edit.path,
        successor: null,
      };
    }
    return null;

    async function wasPrinted(commit: string): Promise<boolean> {
      for (const path of unique(edits.map((edit) => edit.path))) {
        const id = await codebase.facts.idAt(commit, path);
        if (id && (await prints(codebase, { path, id }, reference))) return true;
      }
      return false;
    }
  },
};

async function doubtAbout(codebase: Codebase, { page, offset, reference }: Claim, now: Version | undefined) {
  if (!now) return "the whole file went, and its words may have gone to another project";
  const [first = ""] = reference.text.split(" ");
  if (/^!/.test(first) || IS_TOOL.test(first) || (await isOwnProgram(codebase, first)))
    return "it may be a command to type";
  const text = await codebase.sources.text(now.id);
  if (phrasesOf(reference.text).some((phrase) => text.includes(phrase)))
    return "a comment or a docstring still has its words";
  const contents = await page.contents();
  const { start = offset, end = offset } = contents.regionAt(offset) ?? {};
  const isTranscript = contents.lineAt(end) - contents.lineAt(start) > LONGEST_SAMPLE;
  return isTranscript ? "it is one line of a long record of a run, whose wording may not matter" : undefined;
}

/** Output stands while any three of its words do, since what was filled into a line cannot be told from the rest. */
async function isPrinted(codebase: Codebase, reference: MessageReference): Promise<boolean> {
  const { names } = codebase;
  for (const phrase of reference.isOutput ? phrasesOf(reference.text) : [])
    if (await names.isInCode(phrase)) return true;
  const holders = await Promise.all((reference.text.match(/[A-Za-z]{3,}/g) ?? []).map((word) => names.holders(word)));
  const rarest = holders.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length)[0] ?? [];
  const hasMost = (file: Version) =>
    holders.filter((files) => files.includes(file)).length >= holders.length * OWN_SHARE;
  for (const file of rarest.filter(hasMost)) if (await prints(codebase, file, reference)) return true;
  return false;
}

function prints({ facts, sources }: Codebase, file: Version, { text, isOutput }: MessageReference): Promise<boolean> {
  return facts.keep({ name: "prints" }, [file.id, file.path, isOutput, text].join(), async () => {
    const code = await sources.code(file);
    if (!isOutput) return letters(code).includes(letters(text));
    const words = text.match(/(?<![\w/.-])[A-Za-z]{2,}(?![\w/-])/g) ?? [];
    const phrases = phrasesOf(text);
    return code.split("\n").some((line) => {
      if (!phrases.some((phrase) => line.includes(phrase))) return false;
      const own = new Set(line.match(/[A-Za-z]+/g));
      return words.length >= 4 && words.filter((word) => own.has(word)).length >= words.length * OWN_SHARE;
    });
  });
}
