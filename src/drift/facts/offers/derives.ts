import type { Declared, Placed, Source } from "./source.ts";
import { constantCase, respell } from "./spelling.ts";

/** The arguments of one family of attributes, such as every `#[serde(…)]` on a field. */
type Settings = Map<string, string[]>;

type Named = Pick<Declared, "name" | "kind" | "value">;

const SERDE = /\bserde\(/g;
const CLAP = /\b(?:arg|clap|command|value|structopt)\(/g;

/** The names that serde and clap derive from Rust's fields and variants. */
export function readDerives(source: Source): Declared[] {
  return source.definitions.flatMap((member) => {
    const { holder, name: written, at } = member;
    const type = holder?.kind === "variable" ? holder.holder : holder;
    if (member.kind !== "variable" || !holder || !type) return [];
    const derives =
      source
        .headOf(type)
        .match(/\bderive\([^)]*/g)
        ?.join() ?? "";
    const isVariant = holder === type && /\benum\s+$/.test(source.headOf(type));
    const field = written.replace(/^r#/, "");
    const named: Named[] = [];
    if (/(?:Des|S)erialize\b/.test(derives)) {
      named.push(...bySerde(field, settingsOf(source, member, SERDE), settingsOf(source, holder, SERDE), isVariant));
    }
    if (/\b(?:Parser|Args|Subcommand|ValueEnum|StructOpt)\b/.test(derives)) {
      const own = settingsOf(source, member, CLAP);
      const style = settingsOf(source, holder, CLAP).get("rename_all")?.[0] ?? "kebab-case";
      const kind = derives.includes("ValueEnum") ? "registered" : "command";
      named.push(...(isVariant ? variantOf(respell(field, style), own, kind) : argumentOf(field, style, own)));
    }
    return named.map((offer) => ({ ...offer, at, owner: holder.name, from: offer.name === field ? undefined : field }));
  });
}

function settingsOf(source: Source, definition: Placed, attribute: RegExp): Settings {
  const settings: Settings = new Map();
  for (const { 0: lead, index } of source.headOf(definition).matchAll(attribute)) {
    const list = source.bracketsFrom(definition.start + index + lead.length - 1);
    for (const item of list ? source.itemsOf(list) : []) {
      const [, name = "", expression] = /^(\w+)(?:\s*=\s*(.+))?/s.exec(source.code.slice(item.start, item.end)) ?? [];
      const strings = source.literalsIn(item).map(({ content }) => content);
      settings.set(name, [
        ...(settings.get(name) ?? []),
        ...(strings.length > 0 || !expression ? strings : [expression]),
      ]);
    }
  }
  return settings;
}

function aliasesIn(settings: Settings): string[] {
  return [...settings].flatMap(([name, values]) => (/^(?:visible_)?alias(?:es)?$/.test(name) ? values : []));
}

function bySerde(field: string, own: Settings, container: Settings, isVariant: boolean): Named[] {
  if (own.has("skip") || own.has("flatten") || container.has("transparent") || container.has("untagged")) return [];
  const names = own.get("rename") ?? [respell(field, container.get("rename_all")?.[0])];
  return [...names, ...aliasesIn(own)].map((name) => ({ name, kind: isVariant ? "registered" : "key" }));
}

function variantOf(derived: string, own: Settings, kind: Named["kind"]): Named[] {
  if (own.has("flatten") || own.has("external_subcommand") || own.has("skip")) return [];
  return [own.get("name")?.[0] ?? derived, ...aliasesIn(own)].map((name) => ({ name, kind }));
}

function argumentOf(field: string, style: string, own: Settings): Named[] {
  const fallback = own.get("default_value")?.[0];
  const value = fallback === undefined ? own.get("default_value_t")?.[0] : JSON.stringify(fallback);
  const bodies = own.has("long") ? [own.get("long")?.[0] ?? respell(field, style), ...aliasesIn(own)] : [];
  const variable = own.has("env") ? /\w+$/.exec(own.get("env")?.[0] ?? constantCase(field)) : null;
  return [
    ...bodies.map((body): Named => ({ name: `--${body}`, kind: "flag", value })),
    ...(variable ? [{ name: variable[0], kind: "env" as const }] : []),
  ];
}
