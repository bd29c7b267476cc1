import { partitionPoint } from "../../../text/lines.ts";
import { escapeRegExp } from "../../../text/names.ts";
import { parameterList } from "./parameters.ts";
import type { Declared, Placed, Source } from "./source.ts";

/** A tag, or a line of a comment that opens with the word. */
const IN_COMMENT =
  /(?:^|\/\*\*)[ \t/*#!]{0,40}(?:[@\\]deprecated\b|(?:Deprecated|DEPRECATED)(?:[:.,!]| -| in | since |$)|[[(*]+deprecated\b|deprecated(?::|$))/m;
/** Swift's notice for one platform, and a decorator that deprecates one argument, are not among these. */
const ATTRIBUTE =
  /@(?:\w+\.)*(?:[dD]eprecated|deprecate_func(?:tion)?)\b(?!\w)|#\[\\?[dD]eprecated\b|\[Obsolete\b|\[\[deprecated\b|\(\(deprecated\b|@available\(\s*\*,\s*(?:deprecated|unavailable)\b|\b[A-Z_]*DEPRECATED\w*\b/;
const WARNING = /^(?:(?:from|import) .*\s+)*(?:\w+(?:\.|::))*(\w*(?:[wW]arn|[dD]eprecat|trigger_error)\w*)[( ]/;
/** In the help text or the settings of a flag, key or command. */
const IN_DESCRIPTION =
  /MarkDeprecated\(|\b(?:[dD]eprecated|deprecationMessage)["']?\s*[:=]\s*(?!false|False|None|null|""|\s)|["'`]\W{0,3}deprecated(?:[:.,;!*]| - | use | since | in )|[[(]deprecated\b|\b(?:option|flag|setting|field|input|this) (?:is|has been) deprecated\b/i;
const NESTED_SCHEMA = /\b(?:properties|items|oneOf|anyOf)["']?\s*:|\.object\(/;

const LEADS_TO_SUCCESSOR =
  /(?:ReplaceWith\(\s*(?:expression = )?|renamed: |(?:alternative|replacement|replaced_by|new_name) ?= ?)"(?:\w+\.)*?([\w.]+)|\b(use|prefer|replaced (?:by|with)|in favou?r of|renamed(?: to)?|superseded by|moved to)\s+(?:the\s+)?(\{@(?:link|code|see)\w*\s+|:[\w:]+:`[~.]*|\[?`+|\\?['"]|\[)?(?:\w+\/)*(-{0,2}#?[a-z_$][\w$]*(?:(?:[.#=-]|::)[\w$]+)*)([^.;]{0,60}?\sinstead\b)?/i;

/** Marks what a notice deprecates. A key or flag that is derived from a field shares that field's notice. */
export function withDeprecations(declared: Declared[], source: Source): Declared[] {
  if (!/deprecat|obsolete|unavailable/i.test(source.text)) return declared;
  const notices = new Map<number, string>();
  for (const definition of source.definitions) {
    const { holder } = definition;
    const notice = noticeOn(source, definition) ?? (holder?.kind === "extension" ? notices.get(holder.at) : undefined);
    if (notice) notices.set(definition.at, notice);
    if (notice && definition.name === "__init__" && holder) notices.set(holder.at, notice);
  }
  return declared.map((offer) => {
    const notice = notices.get(offer.at) ?? noticeAbout(source, offer);
    if (!notice) return offer;
    const successor = inOwnTerms(successorIn(notice), offer, declared);
    return {
      ...offer,
      deprecated: { successor: successor === offer.name ? null : successor },
    };
  });
}

function from(text: string, pattern: RegExp): string | undefined {
  const index = text.search(pattern);
  return index < 0 ? undefined : text.slice(index, index + 500);
}

function noticeOn(source: Source, definition: Placed): string | undefined {
  const { start, at, name } = definition;
  // What leads a line belongs to the first definition on it, and not to the members that follow.
  if (!/^\s*(?:(?:export|const|var|type|declare) )*$/.test(source.leadOf(definition))) return undefined;
  const comment = `${source.commentAbove(start)}\n${commentBeside(source, definition)}`;
  const marked = source.skeleton.slice(start, at).search(ATTRIBUTE);
  if (marked >= 0) return `${source.code.slice(start + marked, at)}\n${from(comment, /deprecated/i) ?? ""}`;
  if (source.dialect === "ruby") {
    const [, successor] =
      new RegExp(`^\\s*(?:rubygems_)?deprecate :${name.replace(/\W/g, "")}\\b[?!]?, [:"']([\\w.#]+)`, "m").exec(
        source.code,
      ) ?? [];
    if (successor) return successor === "none" ? "deprecated" : `use \`${successor}\``;
  }
  return from(comment, IN_COMMENT) ?? noticeInBody(source, definition);
}

function commentBeside({ text, comments }: Source, { end, kind }: Placed): string {
  const next = comments[partitionPoint(comments, ({ start }) => start < end)];
  return kind === "variable" && next && /^[,;]?[ \t]*$/.test(text.slice(end, next.start))
    ? text.slice(next.start, next.end)
    : "";
}

/** A docstring's own notice, or a warning that comes first and so is given on every call. */
function noticeInBody(source: Source, definition: Placed): string | undefined {
  if (definition.kind === "variable") return undefined;
  const { skeleton, text, code } = source;
  const afterHead = (parameterList(source, definition)?.end ?? definition.at) - 1;
  const opening = (source.dialect === "python" ? /:[ \t]*\n/ : source.dialect === "ruby" ? /\n/ : /\{/).exec(
    skeleton.slice(afterHead, definition.end),
  );
  if (!opening) return undefined;
  const body = afterHead + opening.index + opening[0].length;
  const first = body + skeleton.slice(body, definition.end).search(/\S|$/);
  const inDocstring = source.dialect === "python" ? noticeInDocstring(text.slice(body, first)) : undefined;
  const warning = definition.kind === "function" ? WARNING.exec(skeleton.slice(first, first + 300)) : null;
  if (inDocstring || !warning) return inDocstring;
  const end = source.bracketsFrom(first + warning[0].length - 1)?.end ?? code.indexOf("\n", first);
  const call = code.slice(first, end);
  const isConditional =
    /^.*\b(?:if|unless) /.test(skeleton.slice(end - 1, end + 20)) || / (?:if|unless) /.test(skeleton.slice(first, end));
  // A helper that warns on behalf of its callers has no message of its own that names it.
  const subject = definition.name === "__init__" ? (definition.owner ?? "") : definition.name;
  const namesIt = call.includes(subject) || /\bthis (?:function|method|class)\b/i.test(call);
  return /deprecat/i.test(call) && namesIt && !isConditional && !/deprecat|warn/i.test(definition.name)
    ? call
    : undefined;
}

/** A directive that is indented further, or follows a section's heading, is about a parameter or a detail. */
function noticeInDocstring(docstring: string): string | undefined {
  const indent = /^[ \t]*(?=\S)/m.exec(docstring)?.[0] ?? "";
  const summary = docstring.split(/\n\s*(?:[-=]{3,}|Args:|:param )/, 1)[0] as string;
  const notice = from(
    summary,
    new RegExp(
      `^${indent}(?:[rR]?["']{3}\\s*)?(?:\\.\\. deprecated::|\\W{0,2}(?:Deprecated|DEPRECATED)[:.,*\\])])`,
      "m",
    ),
  );
  return notice &&
    !/\b(?:argument|parameter|keyword|flag|option|passing|support for|using)\b/i.test(
      notice
        .split(/\.\s|\buse\b/i, 3)
        .slice(0, 2)
        .join(),
    )
    ? notice
    : undefined;
}

function noticeAbout(source: Source, { about, at, kind, name }: Declared): string | undefined {
  if (kind !== "key" && kind !== "flag" && kind !== "command" && kind !== "switch") return undefined;
  const description = about ? (source.code.slice(about.start, about.end).split(NESTED_SCHEMA, 1)[0] as string) : "";
  const warning = String.raw`(?<![\w-])${escapeRegExp(name)}\W{0,2} (?:(?:option|flag) )?(?:is|was|has been) deprecated(?! (?:for|when|with|on|as)\b)`;
  return (
    from(description, IN_DESCRIPTION) ??
    (kind === "flag" ? from(source.code, new RegExp(warning))?.split("\n", 1)[0] : undefined) ??
    (kind === "key" ? from(source.commentAbove(at), IN_COMMENT) : undefined)
  );
}

function successorIn(notice: string): string | null {
  const prose = notice.replace(/["']\s*\+?\s*\n\s*f?["']|\n\s*(?:\*|\/\/+|#)?/g, " ");
  const match = LEADS_TO_SUCCESSOR.exec(prose);
  if (!match) return null;
  const { 1: stated, 2: verb = "", 3: quote, 4: name, 5: instead, index } = match;
  if (stated || !name) return stated ?? null;
  // Deep in a long notice, "use" is advice on something else.
  if (/^(?:use|prefer)$/i.test(verb) && !instead && index > 80) return null;
  const looksLikeCode = /[_.#]|::|[a-z][A-Z]|^--/.test(name) || instead?.trim() === "instead";
  return quote || looksLikeCode ? name.replace(/^#/, "") : null;
}

/** The notice on a field names another field, where a user knows only the keys and flags of both. */
function inOwnTerms(successor: string | null, offer: Declared, declared: Declared[]): string | null {
  if (!successor || (offer.kind !== "key" && offer.kind !== "flag")) return successor;
  const name = successor.split(".").at(-1);
  const field = declared.find(
    (other) => other.kind === "variable" && other.owner === offer.owner && other.name === name,
  );
  return (field && declared.find(({ kind, at }) => kind === offer.kind && at === field.at)?.name) ?? successor;
}
