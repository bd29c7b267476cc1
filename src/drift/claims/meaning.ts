import { hasWord, wordsOfName } from "../../text/names.ts";
import { baseName } from "../../text/paths.ts";
import type { Claim } from "../claim.ts";
import type { Codebase } from "../codebase.ts";
import type { Offer, OfferKind } from "../facts/offer.ts";
import type { Loss } from "../names.ts";
import { isCompound } from "../reading/code.ts";
import type { SymbolReference } from "../reference.ts";
import { homePackage, isAboutPackageOf, isForContributors, isTooling } from "./relevance.ts";

const DEFINED: OfferKind[] = ["function", "type", "variable"];
const NAMED: OfferKind[] = [...DEFINED, "parameter", "key", "registered", "command", "env", "switch"];

/** What a name can be, by how the text uses it. */
const KINDS_BY_FORM: Record<NonNullable<SymbolReference["form"]>, OfferKind[]> = {
  declared: NAMED,
  word: NAMED,
  import: DEFINED,
  call: [...DEFINED, "registered", "switch", "key"],
  member: [...DEFINED, "key", "registered", "parameter"],
  key: ["key", "parameter", "variable", "function", "registered", "env", "switch"],
  string: ["key", "registered", "command", "env", "switch", "variable", "function", "type"],
};

/** How far around a mention the page's other names tell what it is about. */
const NEIGHBOURHOOD = 2500;
const SURE = 3;

export function couldName({ form, setting }: SymbolReference, { kind, name }: Offer): boolean {
  if (setting === "command") return kind === "env" || kind === "registered" || kind === "switch" || kind === "key";
  return KINDS_BY_FORM[form ?? "word"].includes(kind) && name.length > 2;
}

/**
 * Whether the page means the thing that was offered, and not a namesake. The plainer the name, the more the page has to
 * show: by marking it as code, by naming its owner or its file, or by naming other things from the same file near it.
 */
export async function weighMeaning(
  codebase: Codebase,
  claim: Claim<SymbolReference>,
  { offer, before, edit, isGuess }: Loss,
): Promise<"sure" | "unsure" | "no"> {
  const { reference, page } = claim;
  const { name, kind, owner, visibility } = offer;
  const { text } = await page.contents();
  const words = name.includes("-") ? name.split("-").length : wordsOfName(name).length;
  const stem = baseName(edit.path).replace(/\..*/, "");
  const isTheOwner = (written: string | undefined) =>
    written !== undefined &&
    [owner ?? "", ...wordsOfName(owner ?? ""), ...edit.path.split(/[/.]/)].some((one) => bare(one) === bare(written));
  const callee = reference.callee ?? calleeElsewhere(claim);
  const isItsParameter = kind === "parameter" && isTheOwner(callee);
  // A bare name in a signature is that function's parameter, whatever else was called so.
  if (callee && !isItsParameter && reference.form !== "key" && kind !== "parameter" && isPlaceholder(claim, callee))
    return "no";

  // A module that exports nothing is a script or a scratch file, and the docs' examples are often copied from one.
  const isScript =
    /\.[cm]?[jt]sx?$/.test(edit.path) &&
    !before.offers.some((one) => isExported(one) || one.kind === "flag" || one.kind === "command");
  if (isScript && reference.setting === "example" && kind !== "env" && kind !== "registered" && page.path !== null)
    return "no";

  const namesOwner =
    owner !== undefined &&
    owner.length > 2 &&
    (hasWord(text, owner) || (kind === "key" && hasWord(text, owner.toLowerCase())));
  const isQualified = isTheOwner(reference.owner) || isItsParameter || !!reference.file?.endsWith(baseName(edit.path));
  const offered = new Set(
    before.offers.filter((other) => other.name !== name && other.name !== owner).map((other) => other.name),
  );
  const kin = new Set(
    page.mentions.flatMap(({ reference: other, offset }) => {
      const isNear = Math.abs(offset - claim.offset) < NEIGHBOURHOOD;
      const otherName = other.kind === "symbol" ? other.name : other.text;
      return isNear && offered.has(otherName) ? [otherName] : [];
    }),
  );
  const kinship = [...kin].reduce((sum, other) => sum + (isCompound(other) || other.includes("-") ? 1 : 0.5), 0);
  const isTopLevel = !owner && !visibility && (kind === "function" || kind === "type" || !/[a-z]/.test(name));
  const isMarked = reference.setting !== "example" || reference.form === "import";
  const isInsider = isForContributors(claim) || page.path === null;
  const isAbout = homePackage(codebase, claim) === "" || (await isAboutPackageOf(codebase, claim, edit.path));

  const evidence = [
    Math.min(words, 3) - (words === 1 ? 1 : 0),
    isMarked ? 1 : 0,
    reference.form === "declared" ? 2 : 0,
    reference.form === "key" && (kind === "key" || kind === "env") && words > 1 ? 1 : 0,
    reference.form === "call" && (kind === "function" || kind === "type") ? 1 : 0,
    isTopLevel && (isMarked || /^[A-Z]/.test(name)) ? 1 : 0,
    isTopLevel && words === 1 && isMarked && /^[A-Z]/.test(name) ? 1 : 0,
    isQualified && (words > 1 || isMarked || namesOwner || !owner)
      ? 2
      : namesOwner || (stem.length > 5 && hasWord(text, stem))
        ? 1
        : 0,
    Math.min(2, Math.floor(kinship)),
    // An issue's stack traces and examples name functions with nothing around them.
    page.path === null && (kind === "function" || kind === "type") ? 3 : 0,
    page.path === null && words > 1 && kind === "variable" ? 2 : 0,
  ];
  const isUntied = !isInsider && !isQualified && !namesOwner && kinship < 1 && reference.form !== "declared";
  const hasOtherOwner = page.mentions.some(
    ({ reference: other }) =>
      other.kind === "symbol" && other.name === name && /^[A-Z]/.test(other.owner ?? "") && !isTheOwner(other.owner),
  );
  const against = [
    visibility === "local" ? 2 : visibility && !isInsider && !isMarked ? 2 : 0,
    // Any class can have a member of that name, the reader's and a library's too.
    isUntied && owner && DEFINED.includes(kind) && /[a-z]/.test(name) ? 1 : 0,
    hasOtherOwner && !isQualified && words === 1 ? 2 : 0,
    kind === "parameter" && !isQualified && !namesOwner ? 2 : 0,
    reference.owner !== undefined && !isQualified && words === 1 ? 1 : 0,
    reference.form === "string" && DEFINED.includes(kind) && !owner ? 1 : 0,
    isAbout ? 0 : 2,
    isGuess ? (words > 2 ? 1 : 2) : 0,
    kind === "variable" && /\.(?:ba|z)?sh$/.test(edit.path) && !hasWord(text, baseName(edit.path)) ? 3 : 0,
    // A generator copies keys from its input, and may stop doing so while the input keeps them.
    before.isGenerated && !DEFINED.includes(kind) ? 3 : 0,
    isTooling(edit.path) && !isInsider && !isMarked ? 2 : 0,
  ];
  // A string in capitals is as often a value from another's API.
  const isOthersValue = isGuess && !/[a-z]/.test(name) && kinship < 4;
  // Many functions take a parameter of the same name, so the page has to say whose it is.
  const isAnyones = kind === "parameter" && !isQualified && !(namesOwner && words > 1 && edit.after);
  const most = isOthersValue || isAnyones ? SURE - 1 : SURE;
  const score = Math.min(most, sum(evidence) - sum(against));
  return score >= SURE ? "sure" : score === SURE - 1 && words > 1 ? "unsure" : "no";
}

const isExported = ({ kind, owner, visibility }: Offer) =>
  DEFINED.includes(kind) && !visibility && (!owner || kind === "function");

const bare = (name: string) => name.replaceAll("_", "").toLowerCase();

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

/** The function in whose signature or call the page shows the same name. */
function calleeElsewhere({ page, reference }: Claim<SymbolReference>): string | undefined {
  const other = page.mentions.find(
    ({ reference: one }) => one.kind === "symbol" && one.name === reference.name && one.callee,
  )?.reference;
  return other?.kind === "symbol" && !reference.owner ? other.callee : undefined;
}

function isPlaceholder({ page, reference }: Claim<SymbolReference>, callee: string): boolean {
  return page.mentions.some(
    ({ reference: one }) =>
      one.kind === "symbol" && one.name === reference.name && one.callee === callee && one.form === "word",
  );
}
