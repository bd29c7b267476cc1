import type { Brackets } from "../../../syntax/lexed.ts";
import type { Declared, Entry, Source } from "./source.ts";

/** JSON Schema, in a file of its own or as a literal, then zod and its like, then a Vue component's props. */
const SCHEMA =
  /\b[pP]roperties["']?\s*(?::|=>?)\s*(?:map\[string\][\w*.]+)?\{|(?:\.(?:object|strictObject|looseObject|Object|extend|shape|keys)|\bSchema|\bdefineProps)\(\s*\{|\b(?:props|inputSchema|configSchema): \{/g;
const HAS_SCHEMA =
  /\b(?:zod|[jJ]oi|yup|valibot|typebox|superstruct|mongoose|voluptuous|defineProps|defineComponent)\b|\bz\s*\.\w+\(|\b[tT]ype["']?\s*(?::|=>)/;
/** A table that is assigned to a name such as `defaults`, or returned by a function with such a name. */
const DEFAULTS =
  /(?:[dD]efault|DEFAULT)(?<!export default)\w*["']?(?:\(\)(?:: ?[\w<>, ]+| -> [^:\n]+)?\s*[{:]\s*return|(?:: ?[\w<>[\]., ]+)?\s*:?=|(?<=s|Options|Config):)\s*(?:Object\.freeze\(|map\[string\]\w+)?[{[]/g;
/** `("name", { "help": … })`, as in tables that drive both a config file and the command line. */
const DESCRIBED = /\((?=\s*["'][\w-]+["'],\s*\{)/g;

const DEEPEST_SETTING = 10;

export function readSchemas(source: Source): Declared[] {
  const schemas = HAS_SCHEMA.test(source.code) ? source.opened(SCHEMA) : [];
  return [
    ...schemas.flatMap((table) => fieldsOf(source, table)),
    ...(source.language.isCode ? source.opened(DEFAULTS) : []).flatMap((table) =>
      defaultsIn(source, table, ownerOf(source, table)),
    ),
    ...(source.dialect === "python" ? source.opened(DESCRIBED) : []).flatMap((pair) => described(source, pair)),
  ];
}

/** The entry that the table is the value of or, for `properties`, the one above it. Else the definition around it. */
function ownerOf(source: Source, table: Brackets): string | undefined {
  const holder = /[pP]roperties\W*$/.test(source.leadOf(table)) ? table.parent : table;
  const name = holder && /([\w$-]+)["']?\s*:\s*(?:[\w.]+\()?$/.exec(source.leadOf(holder))?.[1];
  return name ?? source.definitionAt((holder ?? table).start)?.name;
}

function fieldsOf(source: Source, table: Brackets): Declared[] {
  const entries = source.entriesOf(table);
  // A whole schema, and not its fields, where `inputSchema` holds JSON Schema.
  if (entries.some(({ name, value }) => name === "type" && source.stringOf(value))) return [];
  const owner = ownerOf(source, table);
  return entries.map((entry) => ({
    name: entry.name,
    kind: "key",
    owner,
    at: entry.start,
    about: entry.value,
    value: defaultOf(source, entry),
  }));
}

function defaultOf(source: Source, { value }: Entry): string | undefined {
  if (!value) return undefined;
  const schema = source.bracketsFrom(value.start);
  if (schema) return source.shortCode(source.entryOf(schema, /^default$/));
  const index = source.skeleton.slice(value.start, value.end).lastIndexOf(".default(");
  const call = index < 0 ? undefined : source.bracketsFrom(value.start + index + ".default".length);
  return call && (call.parent?.start ?? 0) < value.start ? source.shortCode(source.itemsOf(call)[0]) : undefined;
}

function defaultsIn(source: Source, table: Brackets, owner: string | undefined, depth = 0): Declared[] {
  // PHP's tables are square, and `defaultOptions: [{ … }]` holds one table.
  const inner =
    table.sign === "[" && source.dialect !== "php" ? source.bracketsFrom(source.itemsOf(table)[0]?.start) : table;
  if (!inner || (inner !== table && source.itemsOf(table).length > 1)) return [];
  return source.entriesOf(inner).flatMap(({ name, start, value }): Declared[] => {
    const nested = source.bracketsFrom(value?.start);
    const key: Declared = { name, kind: "key", owner, at: start, value: source.shortCode(value) };
    return nested?.sign === inner.sign && depth < DEEPEST_SETTING
      ? [key, ...defaultsIn(source, nested, name, depth + 1)]
      : [key];
  });
}

function described(source: Source, pair: Brackets): Declared[] {
  const [first, second] = source.itemsOf(pair);
  const [name, table] = [source.stringOf(first), source.bracketsFrom(second?.start)];
  if (!first || !name || !source.entryOf(table, /^help$/)) return [];
  const shared = { at: first.start, about: table, value: source.shortCode(source.entryOf(table, /^default$/)) };
  return [
    { ...shared, name, kind: "key" },
    { ...shared, name: `--${name}`, kind: "flag", from: name },
  ];
}
