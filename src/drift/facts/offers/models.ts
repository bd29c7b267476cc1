import type { Declared, Placed, Source } from "./source.ts";

const MODEL_BASE = /^(?:BaseModel|BaseSettings|TypedDict|NamedTuple|Struct|Schema)$/;
const MODEL_MARK = /@(?:\w+\.)?(?:dataclass|define|frozen|attrs|s|Serializable|ConfigurationProperties)\b/;
const SETTINGS_TYPE = /(?:Config|Configuration|Options|Opts|Settings)$/;
/** Elsewhere a field becomes a key by its annotation alone. */
const NAMES_ARE_KEYS = new Set(["javascript", "python", "kt"]);
const RENAMED =
  /(?:\b(?:JsonProperty|JsonPropertyName|JsonAlias|SerialName|SerializedName|Json|YamlMember)\((?:\w+ ?= ?)?|\b(?:validation_)?alias ?= ?)["']([\w.-]+)["']/g;
const DEFAULT_TAG = /@default(?:Value)?\s+`?([^`\n*]+?)`?\s*(?:\n|\*\/)/;

/** The fields of a type that is read from a file or filled in by its user: pydantic, dataclasses, an `Options` type. */
export function readModels(source: Source): Declared[] {
  return source.definitions.flatMap((field) => {
    const { holder, name, at } = field;
    if (field.kind !== "variable" || holder?.kind !== "type" || field.local || /^_|^model_config$/.test(name))
      return [];
    const written = source.code.slice(field.start, field.end);
    const key = { kind: "key", owner: holder.name, at } as const;
    const renamed = Array.from(written.matchAll(RENAMED), ([, alias = ""]): Declared => ({ ...key, name: alias }));
    if (!NAMES_ARE_KEYS.has(source.dialect)) return renamed;
    const isModel = MODEL_MARK.test(source.headOf(holder)) || holder.bases.some((base) => MODEL_BASE.test(base));
    if (!isModel && !SETTINGS_TYPE.test(holder.name)) return renamed;
    const value = defaultOf(source, field);
    const found: Declared[] = [{ ...key, name, value, about: field.value ? field : undefined }, ...renamed];
    if (isModel && source.dialect === "python") found.push({ ...key, kind: "parameter", name, value });
    if (holder.bases.includes("BaseSettings")) {
      const prefix = /env_prefix\W+?["'](\w*)/.exec(source.code.slice(holder.start, holder.end))?.[1] ?? "";
      found.push({ ...key, kind: "env", name: (renamed[0]?.name ?? prefix + name).toUpperCase(), from: name, value });
    }
    return found;
  });
}

function defaultOf(source: Source, field: Placed): string | undefined {
  const opening = /= *(?:\w+\.)?(?:[fF]ield|ib|attrib)\(/.exec(source.skeleton.slice(field.at, field.end));
  const call = opening && source.bracketsFrom(field.at + opening.index + opening[0].length - 1);
  if (!call) return field.value ?? DEFAULT_TAG.exec(source.commentAbove(field.start))?.[1];
  const first = source.shortCode(source.itemsOf(call)[0]);
  return (
    source.shortCode(source.entryOf(call, /^default$/)) ??
    (first && !/^\w+ ?=|^\.\.\.$/.test(first) ? first : undefined)
  );
}
