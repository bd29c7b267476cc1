import { escapeRegExp, hasWord } from "../../text/names.ts";
import { isExample } from "../reading/mentions.ts";
import type { Case, Rule } from "./rule.ts";

// What one part of a page shows about a name applies to every mention of it on that page.

/** The page's examples define the name for themselves, and use it there. */
export const ownExample: Rule = {
  name: "own-example",
  outcome: "suppressed",
  why(found) {
    const { reference } = found.claim;
    const isInExample = reference.kind === "symbol" && reference.setting === "example";
    const isOwn = (isInExample && isDefinedByExample(found)) || isSetByPage(found);
    return isOwn ? "the page's own example defines it" : null;
  },
};

/** Prose that names what an example defines most often means the example's. */
export const sharedWithExample: Rule = {
  name: "shared-with-example",
  outcome: "possible",
  why: (found) => (isDefinedByExample(found) ? "an example on the page defines the same name" : null),
};

function examplesOf({ contents: { text, outline } }: Case): string {
  return outline.regions
    .filter(isExample)
    .map(({ start, end }) => text.slice(start, end))
    .join("\n");
}

function isDefinedByExample(found: Case): boolean {
  const { reference, page } = found.claim;
  const offer = found.drift.lost?.offer;
  if (reference.kind !== "symbol" || page.path === null || !offer || reference.form === "declared") return false;
  // A macro or a setting is there to be defined by its users.
  if (offer.kind === "switch" || offer.kind === "env") return false;
  const code = examplesOf(found);
  const name = escapeRegExp(found.drift.name);
  if (reference.form === "key" && !isDefinition(offer.kind))
    return new RegExp(String.raw`\b(?:(?:const|let|var|val) ${name}\b|${name} :=)`).test(code);
  // A design shows a module and then its use, so a name that it both exports and imports is its own.
  if (reference.module) return new RegExp(String.raw`\bexport (?:async )?\w+ ${name}\b`).test(code);
  if (reference.owner && found.drift.name === reference.name && /^[A-Z]/.test(reference.owner))
    return defines(code, escapeRegExp(reference.owner), true);
  // A method that an example overrides, or a member that it sets, is still the project's.
  const isMember =
    offer.owner !== undefined &&
    offer.kind !== "parameter" &&
    (reference.owner !== undefined || hasWord(found.contents.text, offer.owner));
  return !isMember && defines(code, name, offer.kind === "type");
}

/** A function with no body documents the project's own. */
const SIGNATURE = /^(?:function|fn|func|fun) \w+[^\n{=]*\)[^\n{=]*(?:\n(?!\s*(?:\{|where\b))|$)/;

const isDefinition = (kind: string) => kind === "function" || kind === "type";

function defines(code: string, name: string, isType = false): boolean {
  const forms = [
    String.raw`\b(?:function\*?|def|fn|func|fun|class|const|let|var|val|interface|type|struct|enum|auto|case|for|as)\s+(?:mut\s+)?${name}\b`,
    String.raw`^[ \t>]*${name}\s*:?=[^=]`,
    String.raw`^[ \t]*(?:[\w:<>*&]+ +)*${name}\s*\([^()]*\)\s*(?:const\s*)?\{(?![\s|]*\w+ (?:in|->))`,
    // Among a function's parameters, a type is being used.
    ...(isType ? [] : [String.raw`\b(?:function|def|fn|func|fun) \w*\([^()]*\b${name}\b`]),
  ];
  // A call with a block after it, as `TEST_CASE("name") {`, has arguments that no definition could.
  const isCall = (text: string) => /\(\s*["'\d]/.test(text) || /^\s*[A-Z_]+\s*\(/.test(text);
  return [...code.matchAll(new RegExp(forms.join("|"), "gm"))].some(
    ({ 0: text, index }) => !isCall(text) && !SIGNATURE.test(code.slice(index, index + 300)),
  );
}

/** A variable that the page's own commands set and use, or a flag that its front matter takes. */
function isSetByPage(found: Case): boolean {
  const { text, outline } = found.contents;
  const { kind, text: name } = found.claim.reference;
  if (kind === "flag") return !!outline.frontMatter && text.slice(0, outline.frontMatter.end).includes(name);
  if (kind !== "symbol" || !/^[A-Z][A-Z0-9_]+$/.test(name)) return false;
  // Prose that writes `$NAME` on its own names a variable, and does not use it.
  const isExpanded = new RegExp(String.raw`(?<!\x60)\$\{?${name}\b|\x60\$\{?${name}\b(?!\}?\x60)`).test(text);
  const isRead = new RegExp(
    String.raw`(?:\benv\.|(?:environ|[Gg]etenv|env::var|ENV)(?:\.get)?[[(]["'])${name}\b(?!["']?\]? ?=[^=])`,
  );
  return (isExpanded && new RegExp(String.raw`(?<![\w$-])${name}=`).test(text)) || isRead.test(examplesOf(found));
}
