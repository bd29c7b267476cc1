import type { Span } from "../../../syntax/definitions.ts";
import type { Brackets } from "../../../syntax/lexed.ts";
import { lineAround } from "../../../text/names.ts";
import { TOOLS } from "../../tools.ts";
import { parameterList } from "./parameters.ts";
import type { Declared, Source } from "./source.ts";
import { kebabCase } from "./spelling.ts";

const NAMES_TOOL = new RegExp(String.raw`(?:^|["'\x60(|&;]|\$\()\s*(?:${TOOLS})["'\s]`);
const STARTS_PROGRAM =
  /\b(?:spawn|exec|execa|execFile|subprocess|Popen|system|ProcessBuilder)(?:Sync)?\b[.(]|\bCommand(?:Context|::new)?\(|\.(?:push\w*|unshift|extend|args?|insert|concat)\(|\bappend\(|\+= ?\S*$/;
const DASHED = /--(?<![\w-]--)(\[no-\])?([a-zA-Z][a-zA-Z0-9]*(?:[-_.][a-zA-Z0-9]+)*)(?![\w-])/g;
const HELP_LINE = {
  before: /^["'`]?\s+(?:-\w(?: \S+)?,? +)?$|^["'`]?-\w, $/,
  after: /^(?:[ =]\S+)?(?:, -\w)?(?: {2,}|\t|\\t)\S|^(?:[ =][<[A-Z]\S*)?$/,
};
/** A flag is declared, compared with an argument, looked for among the arguments, or a key or constant. */
const TAKES = {
  before:
    /option|argument|flag|\bopt|param|switch|argv|\.on[ (]|[=!]= ?.$|\b(?:case|when|in) |(?:includes?\??|contains|index(?:Of)?|starts_?with|has\w*|equals|strn?cmp|strip_prefix)\(|(?:^|[\])])\s*\["$|^[\w\s]*\b[A-Z_]+ = .$/i,
  after: /^(?: (?:not )?in | ?===? | ?=>|:| \| |\.equals)|\]\.includes\(/,
};
const BARE = /^[a-zA-Z][\w.-]+$/;

/** Calls whose first string is a flag without its dashes: Go's flag and pflag, yargs, clap's builder, commons-cli. */
const DECLARING_CALL =
  /(?:(?:[fF]lag(?:s|Set)?(?:\(\))?|\bfs?)\.(?:(?:Bool|String|U?[iI]nt|Float|Duration|Count|IP|Text|Func|Var)\w*|MarkDeprecated)|\.(?:option|long|longOpt|Flag)|\b(?:flags\.)?DEFINE_\w+)\(/g;
/** Tables with an entry for each flag: Node's parseArgs, meow, yargs, citty and oclif. */
const DECLARING_TABLE =
  /(?:\b(?:options|flags|args|[A-Z_]*(?:OPTIONS|FLAGS))(?:: [\w<>[\]"]+)? ?[:=] ?|\.options\()\{/g;
const HAS_TABLES = /parseArgs|\b(?:meow|yargs|citty|oclif|cleye)\b/;

export function readFlags(source: Source): Declared[] {
  return [dashed, inCalls, inTables, inRecords, inTyper]
    .flatMap((read) => read(source))
    .map((flag) => ({ owner: ownerAt(source, flag.at), ...flag }));
}

/** Two subcommands in one file may each have the flag, with their own defaults. */
function ownerAt(source: Source, offset: number): string | undefined {
  let definition = source.definitionAt(offset);
  while (definition?.holder && definition.holder.kind !== "type") definition = definition.holder;
  return definition?.kind === "variable" && !definition.holder ? undefined : definition?.name;
}

function flag(body: string, at: number, about?: Span, value?: string): Declared {
  return { name: `--${body}`, kind: "flag", at, from: body, about, value };
}

const defaultIn = (source: Source, table: Span | undefined) =>
  source.shortCode(source.entryOf(table, /^(?:default|Value)$/));

function dashed(source: Source): Declared[] {
  return [...source.code.matchAll(DASHED)].flatMap(({ 0: written, 1: negation, 2: body, index }): Declared[] => {
    if (!isOwn(source, index, index + written.length)) return [];
    const pair = source.bracketsAt(index);
    const call = pair?.sign === "(" && /option|argument|\.on$/i.test(source.leadOf(pair).slice(-20)) ? pair : undefined;
    const value = defaultIn(source, call) ?? commanderDefault(source, call);
    const found: Declared = { name: `--${body}`, kind: "flag", at: index, about: call, value };
    const isNegatable =
      negation || source.shortCode(source.entryOf(call, /^action$/))?.endsWith("BooleanOptionalAction");
    return isNegatable ? [found, { ...found, name: `--no-${body}`, from: written, value: undefined }] : [found];
  });
}

function commanderDefault(source: Source, call: Brackets | undefined): string | undefined {
  const [, , ...rest] = call && source.dialect === "javascript" ? source.itemsOf(call) : [];
  const last = source.shortCode(rest.at(-1));
  return last && /^(?:["'\d]|true$|false$)/.test(last) ? last : undefined;
}

/** Whether the code takes the flag itself, and does not just mention it or pass it to another program. */
function isOwn(source: Source, start: number, end: number): boolean {
  const { before, after } = lineAround(source.code, start, end);
  if (source.dialect === "bash") {
    const isCase =
      /^[=*"']*(?: ?\| ?[^\s)]+)*\)/.test(after) && /(?:^|\sin|;;)\s*\(?(?:[^\s|]+ ?\| ?)*["']?$/.test(before);
    return isCase || /^ {2,}\w/.test(after) || /(?:==?\s*["']?|usage.*)$/i.test(before);
  }
  const literal = source.literalAt(start);
  if (!literal) return false;
  if (/\busage:/i.test(before) || (HELP_LINE.before.test(before) && HELP_LINE.after.test(after))) return true;
  if (!isSpecification(literal.content) || /\bvar\($|Property(?:Value)?\(.$/.test(before)) return false;
  const statement = statementBefore(source.code, start);
  if (NAMES_TOOL.test(statement) || STARTS_PROGRAM.test(statement) || isInArguments(source, start)) return false;
  const rest = lineAround(source.code, literal.start, literal.end).after;
  return TAKES.before.test(statement.slice(-200)) || TAKES.after.test(rest);
}

/** `-o, --out <file>`: flags and their operands, and no sentence. */
function isSpecification(text: string): boolean {
  if (text.length > 100) return false;
  const words = text.replace(/<[^>]*>|\[[^\]]*\]+/g, "").split(/[\s,|/=]+/);
  return words.every((word) => /^(?:--?[\w?][\w.-]*|[A-Z_:]*|\.\.\.)$/.test(word));
}

/** A list that is built to be handed on, as against one that an argument is looked up in. */
function isInArguments(source: Source, offset: number): boolean {
  const list = source.bracketsAt(offset);
  const lead = list && list.sign !== "(" ? source.leadOf(list) : "";
  return /(?:args|argv|cmd|command|arguments)\w*(?:: [^=]+)? ?[:=]+ ?(?:\[\]string|vec!|&)?$|return $|(?<!Contains\()\[\]string$/i.test(
    lead,
  );
}

/** The lines that lead up to an offset, as far back as each runs on into the next. */
function statementBefore(code: string, index: number): string {
  const lines = code.slice(Math.max(0, index - 600), index).split("\n");
  let first = lines.length - 1;
  while (first > 0 && /[[(,+\\]$/.test((lines[first - 1] as string).trimEnd())) first--;
  return lines.slice(first).join(" ");
}

function inCalls(source: Source): Declared[] {
  return source.opened(DECLARING_CALL).flatMap((call) => {
    const items = source.itemsOf(call);
    const place = items.slice(0, 2).findIndex((item) => source.stringOf(item) !== undefined);
    const [named, ...rest] = items.slice(place);
    const body = source.stringOf(named);
    if (!named || !body || !BARE.test(body)) return [];
    const isGo = source.dialect === "go" && rest.length > 1 && !/\.VarP?$/.test(source.leadOf(call));
    const value = isGo ? source.shortCode(rest.at(-2)) : defaultIn(source, source.bracketsFrom(rest[0]?.start));
    return flag(body, named.start, { start: call.start - "MarkDeprecated".length, end: call.end }, value);
  });
}

function inTables(source: Source): Declared[] {
  if (source.dialect !== "javascript" || !HAS_TABLES.test(source.code)) return [];
  return source
    .opened(DECLARING_TABLE)
    .flatMap((table) => source.entriesOf(table))
    .flatMap(({ name, start, value }) => {
      const written = value ? source.code.slice(value.start, value.end) : "";
      if (
        !/^[fF]lags\.|^\{[\s\S]*\b(?:type|describe|description|alias):/.test(written) ||
        /type: .positional/.test(written)
      )
        return [];
      const fallback = value && defaultIn(source, source.bracketsFrom(value.start + written.indexOf("{")));
      const spellings = /\b(?:meow|yargs|cleye)\b/.test(source.code) ? [name, kebabCase(name)] : [name];
      return spellings.map((body) => ({ ...flag(body, start, value, fallback), from: name }));
    });
}

/** One record for each flag: urfave/cli, optionator and C's `getopt_long`. */
function inRecords(source: Source): Declared[] {
  const records = source.opened(/cli\.\w+Flag\{|\{(?=\s*option: ["'])/g).flatMap((record) => {
    const body = source.stringOf(source.entryOf(record, /^(?:Name|option)$/));
    const aliases = source.entryOf(record, /^Aliases$/);
    const bodies = [body ?? "", ...(aliases ? source.literalsIn(aliases).map(({ content }) => content) : [])];
    return bodies
      .filter((name) => BARE.test(name))
      .map((name) => flag(name, record.start, record, defaultIn(source, record)));
  });
  const longOptions = source.code.includes("struct option")
    ? source.code.matchAll(/\{ *"([\w-]+)", *(?:\w+_argument|[012]),/g)
    : [];
  return [...records, ...Array.from(longOptions, ({ 1: body = "", index }) => flag(body, index))];
}

/** Typer names a flag after a parameter, unless the parameter spells one out. */
function inTyper(source: Source): Declared[] {
  if (source.dialect !== "python" || !/\b(?:import|from) typer\b/.test(source.code)) return [];
  return source.definitions.flatMap((definition) => {
    const list = parameterList(source, definition);
    const isCommand = /\.(?:command|callback)\(/.test(source.headOf(definition));
    return (list ? source.itemsOf(list) : []).flatMap((item) => {
      const written = source.code.slice(item.start, item.end);
      const name = /^\w+/.exec(written)?.[0];
      const isOption =
        /\bOption\(/.test(written) || (isCommand && written.includes("=") && !/\bArgument\(/.test(written));
      return name && isOption && !/["']--/.test(written)
        ? { ...flag(kebabCase(name), item.start, item), from: name }
        : [];
    });
  });
}
