import type { Span } from "../../../syntax/definitions.ts";
import type { Brackets } from "../../../syntax/lexed.ts";
import { visibilityIn } from "./definitions.ts";
import type { Declared, Placed, Source } from "./source.ts";

const CONSTRUCTOR = /^(?:__init__|__new__|constructor|__construct|initialize|init)$/;
const TYPE_COMES_FIRST = new Set(["java", "c-sharp", "cpp", "php"]);
/** Here a type's name may be followed by its constructor's parameters. */
const PRIMARY_CONSTRUCTORS = new Set(["kt", "scala", "java", "c-sharp"]);
const BEFORE_PARAMETERS =
  /^[?!=]? ?(?:<[^(){};]*>|\[[^()]*\])?(?:(?::[^=(\n]*)?[=:] *(?:async *)?(?:function\*? ?\w*)?(?:<.*?>)?|(?:\s+\w+)?\s+constructor)? ?\(/;
/** A minified file is one line, all of which would be searched for each of its functions. */
const LONGEST_LEAD = 2000;
const LEADING_NAME =
  /^(?:@[\w.:]+(?:\([^)]*\))?\s+|#\[[^\]]*\]\s*|(?:public|private|protected|internal|override|readonly|val|var|vararg|mut|noinline|crossinline|_)\s+(?=\w))*(\w+)/;
const TRAILING_NAME = /(?<=\S[\s*&$]+)\w+(?=\s*(?:\[\w*\])?$)|(?<=^\$)\w+/;
const RECEIVER = /^(?:self|cls|this|_)$/;

const OPTIONS = String.raw`(?:\w*[oO]ptions|opts?|kwargs|kwds|config|settings)`;
const READS_MEMBER = new RegExp(String.raw`\b${OPTIONS}\??\.([a-zA-Z]\w*)\b(?!\(|\s*=[^=])`, "g");
const READS_BY_NAME =
  /\b(?:kwargs|kwds|kw|options|opts)(?:\.(?:get|pop|fetch|delete)\(|\[)["':](\w+)(?!\w|["']?\] ?=[^=])/g;
const DESTRUCTURES = new RegExp(String.raw`\} ?= ?(?:this\.|context\.)?${OPTIONS}\b(?!\.)`, "g");

export function readParameters(source: Source): Declared[] {
  const visibilityOf = visibilityIn(source);
  const owned = (parameters: Declared[], callable: Placed | undefined) => {
    const owner = callable && CONSTRUCTOR.test(callable.name) ? (callable.owner ?? callable.name) : callable?.name;
    const visibility = callable && visibilityOf(callable) ? ("private" as const) : undefined;
    return parameters.map((parameter) => ({ ...parameter, owner, visibility }));
  };
  const declared = source.definitions.flatMap((definition) => {
    const list = definition.local ? undefined : parameterList(source, definition);
    if (!list) return [];
    const parameters = source.itemsOf(list).flatMap((item) => parametersIn(source, item));
    return [...owned(parameters, definition), ...openness(source, definition, list)];
  });
  const options = optionsRead(source).flatMap((option) => {
    let callable = source.definitionAt(option.at);
    while (callable?.local) callable = callable.holder;
    return owned([option], callable);
  });
  return [...declared, ...options];
}

/** Undefined for a definition that takes none in parentheses. */
export function parameterList(source: Source, { kind, name, at }: Placed): Brackets | undefined {
  if (kind !== "function" && !(kind === "type" && PRIMARY_CONSTRUCTORS.has(source.dialect))) return undefined;
  const start = at + name.length;
  const [lead] = BEFORE_PARAMETERS.exec(source.skeleton.slice(start, start + LONGEST_LEAD)) ?? [];
  return lead ? source.bracketsFrom(start + lead.length - 1) : undefined;
}

function parametersIn(source: Source, item: Span): Declared[] {
  if (source.skeleton[item.start] === "{") return destructured(source, source.bracketsFrom(item.start));
  const written = source.skeleton.slice(item.start, item.end);
  const assignment = (source.dialect === "ruby" ? /[=:]/ : /=(?![>=])(?![^([]*[)\]][^)\]]*=)/).exec(written);
  const head = written.slice(0, assignment?.index).trimEnd();
  const name = TYPE_COMES_FIRST.has(source.dialect) ? TRAILING_NAME.exec(head)?.[0] : LEADING_NAME.exec(head)?.[1];
  if (!name || RECEIVER.test(name)) return [];
  const value = assignment && source.shortCode({ start: item.start + assignment.index + 1, end: item.end });
  const members =
    source.dialect === "javascript" && /^\w+\??: \{/.test(head) ? head.matchAll(/[{;,\n]\s*(\w+)\??:/g) : [];
  return [
    { name, kind: "parameter", at: item.start, value: value || undefined },
    ...Array.from(
      members,
      ({ 1: member = "", index }): Declared => ({ name: member, kind: "parameter", at: item.start + index + 1 }),
    ),
  ];
}

function destructured(source: Source, pattern: Brackets | undefined): Declared[] {
  return source.entriesOf(pattern).map(({ name, start, value }) => {
    const isDefault = value && source.code.slice(start, value.start).includes("=");
    return { name, kind: "parameter", at: start, value: isDefault ? source.shortCode(value) : undefined };
  });
}

/** A constructor that takes any keyword makes its type open too. */
function openness(source: Source, definition: Placed, list: Span): Declared[] {
  const takesRest = source.dialect === "javascript" ? /\.\.\.\w+,?\s*\}/ : /[(,]\s*\*\*/;
  if (!takesRest.test(source.skeleton.slice(list.start, list.end))) return [];
  const open = CONSTRUCTOR.test(definition.name) && definition.holder ? [definition, definition.holder] : [definition];
  return open.flatMap(({ name, kind, owner, at }) =>
    kind === "extension" ? [] : { name, kind, owner: owner ?? undefined, at, isOpen: true },
  );
}

/** Where options have no declared type, reading one is all that offers it. */
function optionsRead(source: Source): Declared[] {
  const option = ({ 1: name = "", index }: RegExpExecArray): Declared => ({ name, kind: "parameter", at: index });
  if (/^(?:python|ruby)$/.test(source.dialect)) return Array.from(source.code.matchAll(READS_BY_NAME), option);
  if (source.language.grammar !== "javascript") return [];
  return [
    ...Array.from(source.skeleton.matchAll(READS_MEMBER), option).filter(({ name }) => name !== "length"),
    ...[...source.skeleton.matchAll(DESTRUCTURES)].flatMap(({ index }) =>
      destructured(source, source.bracketsAt(index)),
    ),
  ];
}
