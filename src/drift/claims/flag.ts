import { escapeRegExp, hasWord } from "../../text/names.ts";
import { baseName, folderOf } from "../../text/paths.ts";
import type { Claim, ClaimKind } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Offer } from "../facts/offer.ts";
import type { Loss } from "../names.ts";
import type { FlagReference } from "../reference.ts";
import { IS_TOOL } from "../tools.ts";
import { deprecationDrift, findDeprecation } from "./deprecated.ts";
import { declared, homePackage, isAboutPackageOf, isOwnProgram, isTooling } from "./relevance.ts";
import { findRespelling } from "./renamed.ts";
import { isDerived, spellingsOf } from "./standing.ts";

const DECLARES_OPTION = /flag|option|opt\b|arg|long/i;
const NEGATES_FLAGS = /negat|\b(?:yargs|meow|minimist|mri|citty)\b/i;

export const flagClaim: ClaimKind<FlagReference> = {
  holds: async (codebase, { reference }) =>
    (await isOthers(codebase, reference)) || isAccepted(codebase, reference.text),

  async explain(codebase, claim) {
    const { text: name, program } = claim.reference;
    if (await isOthers(codebase, claim.reference)) return null;
    const words = spellingsOf(name);
    const isIt = (offer: Offer) => offer.kind === "flag" && offer.name === name;
    const endings = await codebase.once(["flag gone", name], () => endingsOf(codebase, words, isIt));
    const deprecation = endings.length === 0 && (await findDeprecation(codebase, name));
    for (const loss of deprecation ? [deprecation] : endings) {
      const { path, commit } = loss.edit;
      const isAbout = homePackage(codebase, claim) === "" || (await isAboutPackageOf(codebase, claim, path));
      if (!isAbout || !couldTake(program, path)) continue;
      if (deprecation) return deprecationDrift(loss);
      const { writtenAt } = claim.page;
      if (writtenAt && !(await codebase.names.wasOffered(writtenAt, words, isIt, loss))) return null;
      const successor = await findRespelling(codebase, name, loss.edit);
      const doubt = await doubtAbout(codebase, claim, loss);
      return {
        kind: "flag",
        name,
        change: successor ? "renamed" : "removed",
        commit,
        file: path,
        successor,
        lost: loss,
        doubt,
      };
    }
    return null;
  },
};

/** The flag of a project's one program needs no more. That of a script, or one given to a stranger, needs a tie to it. */
async function doubtAbout(
  codebase: Codebase,
  claim: Claim<FlagReference>,
  { edit, before }: Loss,
): Promise<string | undefined> {
  const {
    page,
    reference: { text, program },
  } = claim;
  if (page.path === null || (program && (edit.path.includes(program) || (await isOwnProgram(codebase, program)))))
    return undefined;
  const flags = new Set(before.offers.flatMap(({ kind, name }) => (kind === "flag" && name !== text ? [name] : [])));
  const kin = new Set(page.mentions.map(({ reference }) => reference.text).filter((name) => flags.has(name)));
  const written = (await page.contents()).text;
  const toolNames = [
    baseName(edit.path),
    ...folderOf(edit.path)
      .split("/")
      .filter((folder) => /[-_]/.test(folder)),
  ];
  if (
    (!program && toolNames.some((name) => hasWord(written, name))) ||
    kin.size >= (program || isTooling(edit.path) ? 3 : 1)
  )
    return undefined;
  if (program && (await declared(codebase, "package")).size > 0)
    return `it is given to ${program}, which may be another program`;
  return isTooling(edit.path) ||
    (homePackage(codebase, claim) === "" && codebase.layout.packageOf(edit.path) !== "" && !edit.after)
    ? "nothing on the page ties it to the script that took it"
    : undefined;
}

async function endingsOf(codebase: Codebase, words: string[], isIt: (offer: Offer) => boolean): Promise<Loss[]> {
  const { names, facts } = codebase;
  const [flag = ""] = words;
  const losses = await names.losses();
  if (words.every((word) => losses.of(word).length === 0) || (await isAccepted(codebase, flag))) return [];
  if (await isSpelledBare(codebase, flag)) return [];
  const mayDeclare = ({ id }: { id: string }) =>
    facts.keep({ name: "takes-options" }, id, async () =>
      /--[a-z]|\b(?:[Ff]lags?|parseArgs|clap|typer|structopt|getopt\w*|struct option|yargs|optionator)\b/.test(
        await facts.text(id),
      ),
    );
  const endings = await names.endingsOf(words, isIt, mayDeclare);
  return endings.length > 0 && !(await isDerived(codebase, flag)) && !(await isSpelledBare(codebase, flag))
    ? endings
    : [];
}

async function isAccepted({ names }: Codebase, flag: string): Promise<boolean> {
  for (const form of new Set([flag, flag.replace(/^--no-/, "--")])) {
    for await (const { isGenerated, path } of names.users(form)) if (!isGenerated && !/complet/.test(path)) return true;
  }
  return false;
}

/** Libraries add the dashes. Any such string in a file that deals in options may be the flag. */
async function isSpelledBare({ names, sources, facts }: Codebase, flag: string): Promise<boolean> {
  // Code that once spelled out `no-cache` makes it from `cache` only with a library that negates.
  const wasSpelledOut = flag.startsWith("--no-") && (await names.losses()).of(flag.slice(2)).length > 0;
  for (const phrase of spellingsOf(flag).slice(1)) {
    const needsLibrary = wasSpelledOut && !/^no/i.test(phrase);
    const key = new RegExp(String.raw`(["'\x60])${escapeRegExp(phrase)}\1|(?<![\w-])${escapeRegExp(phrase)}: *\{`);
    for await (const file of names.users(phrase)) {
      const spells = async () => {
        const code = await sources.code(file);
        if (needsLibrary && !NEGATES_FLAGS.test(code)) return false;
        // clap names a flag after its field.
        const isField =
          file.path.endsWith(".rs") &&
          new RegExp(String.raw`\blong\b[^;]{0,300}\]\s*(?:pub\S* )?${phrase}:`).test(code);
        return isField || code.includes(`--[no-]${phrase}`) || (key.test(code) && DECLARES_OPTION.test(code));
      };
      if (
        !file.isGenerated &&
        (await facts.keep({ name: "spells-flag" }, [file.id, phrase, needsLibrary].join(), spells))
      )
        return true;
    }
  }
  return false;
}

async function isOthers(codebase: Codebase, { program }: FlagReference): Promise<boolean> {
  return program !== null && IS_TOOL.test(program) && !(await isOwnProgram(codebase, program));
}

/** A slash command, or a script that is named in full, takes only the flags of its own folder or file. */
function couldTake(program: string | null, file: string): boolean {
  if (program?.startsWith("/")) return file.split("/").includes(program.slice(1));
  return !program || !/\.(?:sh|py)$/.test(program) || baseName(file) === program;
}
