import type { Declared, Source } from "./source.ts";
import { capitalised } from "./spelling.ts";

const LOMBOK = /@(?:Data|Value|Getter|Setter)\b(?!\(")/;

/** The methods that Java sees and no file spells: those of a Kotlin property, a `@JvmName` and a Lombok field. */
export function readAccessors(source: Source): Declared[] {
  const isKotlin = source.dialect === "kt";
  return source.definitions.flatMap((definition) => {
    const { name, kind, holder, at } = definition;
    const head = source.headOf(definition);
    const method = (accessor: string): Declared => ({
      name: accessor,
      kind: "function",
      owner: definition.owner ?? undefined,
      at,
      from: name,
    });
    const renamed = Array.from(head.matchAll(/JvmName\("(\w+)"/g), ([, alias = ""]) => method(alias));
    const marks = isKotlin ? head : head + (holder ? source.headOf(holder) : "");
    const hasAccessors = isKotlin
      ? /\bva[lr]\s/.test(head) && !/\b(?:private|internal|const|JvmField)\s/.test(head)
      : LOMBOK.test(marks);
    if (kind !== "variable" || !hasAccessors) return renamed;
    const stem = /^is[A-Z]/.test(name) ? name.slice(2) : capitalised(name);
    const getter = /\bboolean\s+$/.test(head) || /^is[A-Z]/.test(name) ? `is${stem}` : `get${stem}`;
    const getters = head.includes("get:JvmName") || getter === name ? [] : [getter];
    const setters = /\bvar\s|@Data|@Setter/.test(marks) ? [`set${stem}`] : [];
    return [...renamed, ...[...getters, ...setters].map(method)];
  });
}
