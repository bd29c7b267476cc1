import type { Span } from "../../../syntax/definitions.ts";
import type { Brackets } from "../../../syntax/lexed.ts";
import type { Declared, Source } from "./source.ts";
import { kebabCase } from "./spelling.ts";

type Kind = "command" | "registered";

const THINGS =
  "[tT]ool|[rR]ule|[fF]ilter|[hH]elper|[pP]rompt|[rR]esource|[dD]irective|[rR]ole|[sS]hortcode|[fF]unction|[hH]ook|[tT]ag";

/** Calls whose first argument is the name. */
const CALLS: [Kind, RegExp][] = [
  [
    "command",
    /(?:\.(?:command|group|add_parser|addSubcommand|subcommand)|\bnew Command|@Command|\bsubcommand\(\s*\w+::(?:new|with_name)|\b(?:app|[cC]md|kingpin)\.Command)\(/g,
  ],
  [
    "registered",
    new RegExp(
      String.raw`(?:\b(?:[mM]ust)?[rR]egister\w*|\b(?:[aA]dd|[nN]ew|[dD]efine|[cC]reate)_?(?:${THINGS})|\.(?:tool|prompt|emit|\$emit))(?:<[\w, ]+>)?\(`,
      "g",
    ),
  ],
];
const COMMAND_RECORD = /\b(?:cobra|cli|coral|ffcli)\.Command\{|\{(?=\s*command: ["'])|\bCommandConfiguration\(/g;
const NAMED_RECORD = /\b[nN]ame["']?(?::| ?=) *["']/g;
const DESCRIBES = /^(?:[dD]escription|[iI]nputSchema|input_schema|[hH]andler|execute|tokenizer|renderer)$/;
/** A table from names to the code that serves them. */
const REGISTRY =
  /(?:FuncMap|map\[string\]func\([^{\n]*|(?:[rR]ules|[cC]ommands|[hH]andlers|[fF]ilters|[hH]elpers|[tT]ools|[rR]egistry|RULES|COMMANDS|HANDLERS|TOOLS|REGISTRY)(?:: [^=\n]+)? ?:?= ?(?:map\[string\][\w.*]+)?|Map\(\s*Object\.entries\(\s*)\{/g;
const DISPATCH =
  /\b(?:switch|match) ?\(?(?:[\w.]*(?:[cC]ommand|[cC]md)|(?:os\.|process\.)?[aA]rg[sv]\[\d\])(?:\.as_str\(\))?\)? ?\{/g;
const NAME = /^[a-zA-Z][\w.:/-]*$/;

/** Subcommands, tools, rules and template functions: strings that stand where a name is given to some code. */
export function readRegistered(source: Source): Declared[] {
  if (source.dialect === "bash") return shellCases(source);
  return [inCalls, inRecords, inRegistries, inDispatch, byDecorator, byDescription, asConstants].flatMap((read) =>
    read(source),
  );
}

/** A command's string goes on with its operands: `add <file>`. */
function named(kind: Kind, written: string | undefined, at: number, about?: Span): Declared[] {
  const name = kind === "command" ? written?.split(" ", 1)[0] : written;
  return name && NAME.test(name) ? [{ name, kind, at, about }] : [];
}

function inCalls(source: Source): Declared[] {
  return CALLS.flatMap(([kind, pattern]) =>
    source.opened(pattern).flatMap((call) => {
      // `group` is also a method of a regular expression's match and of the console.
      if (/(?<!@[\w.]+)\.group$/.test(source.leadOf(call))) return [];
      const written = source.stringOf(source.itemsOf(call)[0]) ?? source.stringOf(source.entryOf(call, /^name$/));
      return [...named(kind, written, call.start), ...aliases(source, kind, call)];
    }),
  );
}

function aliases(source: Source, kind: Kind, record: Brackets): Declared[] {
  const list = source.entryOf(record, /^[aA]liases$/);
  return (list ? source.literalsIn(list) : []).flatMap(({ content, start }) => named(kind, content, start));
}

function inRecords(source: Source): Declared[] {
  const commands = source.opened(COMMAND_RECORD).flatMap((record) => {
    const name = source.stringOf(source.entryOf(record, /^(?:Use|Name|command|commandName)$/));
    const isCommand = source.dialect !== "javascript" || source.entryOf(record, /^(?:describe|builder|handler)$/);
    const notice = source.entriesOf(record).find((entry) => /^deprecated$/i.test(entry.name));
    return isCommand ? [...named("command", name, record.start, notice), ...aliases(source, "command", record)] : [];
  });
  const others = [...source.code.matchAll(NAMED_RECORD)].flatMap(({ 0: lead, index }) => {
    const record = source.bracketsAt(index);
    if (!record || record.end - record.start > 20_000 || !source.entryOf(record, DESCRIBES)) return [];
    return named("registered", source.literalAt(index + lead.length - 1)?.content, index);
  });
  // A tool's parameters, in the builder of Go's MCP library.
  const parameters = source.opened(/\bmcp\.With(?:String|Number|Boolean|Array|Object)\(/g).flatMap((call) => {
    const owner = call.parent && source.stringOf(source.itemsOf(call.parent)[0]);
    const found = named("registered", source.stringOf(source.itemsOf(call)[0]), call.start);
    return found.map((parameter): Declared => ({ ...parameter, kind: "key", owner }));
  });
  return [...commands, ...others, ...parameters];
}

function inRegistries(source: Source): Declared[] {
  return source.opened(REGISTRY).flatMap((table) => {
    const kind = /commands\b/i.test(source.leadOf(table)) ? "command" : "registered";
    // A name with a plain value is being configured, and not given.
    const isServed = (value: Span | undefined) =>
      !value || !/^(?:["'[\d]|true|false)/i.test(source.code.slice(value.start, value.start + 5));
    return source
      .entriesOf(table)
      .flatMap(({ name, start, value }) => (isServed(value) ? named(kind, name, start) : []));
  });
}

function inDispatch(source: Source): Declared[] {
  return source.opened(DISPATCH).flatMap((body) =>
    source.literalsIn(body).flatMap((literal) => {
      const isCase =
        /^\s*case [^:]*$/.test(source.leadOf(literal)) ||
        /^ *(?:=>|\| ")/.test(source.code.slice(literal.end, literal.end + 6));
      return isCase && source.bracketsAt(literal.start) === body
        ? named("command", literal.content, literal.start)
        : [];
    }),
  );
}

/** Click, Typer and the like take the function's name when they are given none. */
function byDecorator(source: Source): Declared[] {
  if (source.dialect !== "python") return [];
  return source.definitions.flatMap((definition): Declared[] => {
    const [, decorator] =
      /@[\w.]*\b(command|group|tool|prompt|filter|simple_tag)\b(?!\((?:\s*["']|[^)]*\bname ?=))/.exec(
        source.headOf(definition),
      ) ?? [];
    const { name, at } = definition;
    if (decorator === "command" || decorator === "group")
      return [{ name: kebabCase(name), kind: "command", at, from: name }];
    return decorator ? [{ name, kind: "registered", at }] : [];
  });
}

/** Thor's `desc "name ARGS", "…"`, and Symfony's and Laravel's commands. */
function byDescription({ code, dialect }: Source): Declared[] {
  if (dialect !== "ruby" && dialect !== "php") return [];
  const found = code.matchAll(
    /(?:^[ \t]*desc\(? ?(?=.*["'],)|\$(?:signature|defaultName) = |AsCommand\(\s*(?:name: )?)["']([\w:-]+)/gm,
  );
  return [...found].flatMap(({ 1: name, index }) => named("command", name, index));
}

/** A constant that holds its own name in another spelling stands for that string, as `keyName = "Name"` does. */
function asConstants({ definitions }: Source): Declared[] {
  const bare = (name: string) => name.replace(/[^a-z\d]/gi, "").toLowerCase();
  return definitions.flatMap(({ name, value, at }) => {
    const held = value && /^["']([\w.-]{4,})["']$/.exec(value)?.[1];
    return held && held !== name && bare(name).endsWith(bare(held)) ? named("registered", held, at) : [];
  });
}

function shellCases({ code }: Source): Declared[] {
  const blocks = code.matchAll(/\bcase "?\$\{?(?:1|cmd|command|subcommand|action)\b[^\n]* in\n[\s\S]*?\besac\b/gi);
  return [...blocks].flatMap(({ 0: block, index: start }) =>
    [...block.matchAll(/^[ \t]*([\w|" -]+)\)/gm)].flatMap(({ 1: patterns = "", index }) =>
      patterns.split("|").flatMap((pattern) => named("command", pattern.replace(/[" ]/g, ""), start + index)),
    ),
  );
}
