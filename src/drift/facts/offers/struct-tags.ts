import type { Declared, Placed, Source } from "./source.ts";
import { constantCase, kebabCase } from "./spelling.ts";

const KEY_TAGS = ["yaml", "json", "toml", "mapstructure", "koanf", "hcl", "ini", "config"];
const ENVIRONMENT_TAGS = ["env", "envconfig"];
const DEFAULT_TAGS = ["default", "envDefault", "env-default"];

/** Go names a field's key, flag and variable of the environment in the tag after its type. */
export function readStructTags(source: Source): Declared[] {
  return source.definitions.flatMap((field) => {
    const tag = field.kind === "variable" && field.owner ? source.literalAt(field.end - 1) : undefined;
    if (!tag) return [];
    const pairs = [...tag.content.matchAll(/([\w-]+):"((?:[^"\\]|\\.)*)"/g)];
    const tags = new Map(pairs.map(([, name = "", value = ""]) => [name, value]));
    const value =
      DEFAULT_TAGS.map((name) => tags.get(name)).find(Boolean) ?? /\bdefault=([^,"]+)/.exec(tag.content)?.[1];
    const place = { owner: field.owner ?? undefined, at: field.at, about: tag, value: value && JSON.stringify(value) };
    return [...keys(field, tags), ...variables(field, tags), ...commandLine(field, tags)].map((named) => ({
      ...named,
      ...place,
    }));
  });
}

type Named = Pick<Declared, "name" | "kind" | "from">;

function keys(field: Placed, tags: Map<string, string>): Named[] {
  return KEY_TAGS.flatMap((format): Named[] => {
    const [name, ...options] = tags.get(format)?.split(",") ?? [];
    if (name === undefined || name === "-" || options.includes("inline") || options.includes("squash")) return [];
    if (name) return [{ name, kind: "key" }];
    return [{ name: format === "yaml" ? field.name.toLowerCase() : field.name, kind: "key", from: field.name }];
  });
}

function variables(field: Placed, tags: Map<string, string>): Named[] {
  if (tags.has("split_words")) return [{ name: constantCase(field.name), kind: "env", from: field.name }];
  const names = ENVIRONMENT_TAGS.flatMap((format) => tags.get(format)?.match(/\b[A-Z][A-Z\d_]+\b/g) ?? []);
  return names.map((name) => ({ name, kind: "env" }));
}

/** go-flags spells the name out, and kong derives it. */
function commandLine(field: Placed, tags: Map<string, string>): Named[] {
  const long = tags.get("long") ?? tags.get("flag");
  if (long) return [{ name: `--${long}`, kind: "flag", from: long }];
  const command = tags.get("command");
  if (command) return [{ name: command, kind: "command" }];
  if (!(tags.has("help") || tags.has("cmd")) || tags.has("arg")) return [];
  const from = tags.get("name") ?? field.name;
  return [
    {
      name: tags.has("cmd") ? kebabCase(from) : `--${kebabCase(from)}`,
      kind: tags.has("cmd") ? "command" : "flag",
      from,
    },
  ];
}
