import { baseName } from "../../../text/paths.ts";
import type { Declared, Source } from "./source.ts";

const ACTION = /^action\.ya?ml$/;
const DEFAULTS = /^(?:values|(?:[\w-]+[._-])?defaults?(?:[._-](?:config|settings))?)\.(?:ya?ml|json)$/;
const ENVIRONMENT_TEMPLATE = /^\.env\.(?:example|sample|template|dist|defaults)$/;

/** Files that declare settings and are no code: an Action's inputs, a chart's values, defaults, `.env.example`. */
export async function readSettingsFile({ path, text }: Source): Promise<Declared[]> {
  const name = baseName(path);
  if (ENVIRONMENT_TEMPLATE.test(name)) {
    const lines = text.matchAll(/^(?:# ?|export )?([A-Z][A-Z\d_]+)=/gm);
    return Array.from(lines, ({ 1: variable = "", index }) => ({ name: variable, kind: "env", at: index }));
  }
  if (!ACTION.test(name) && !DEFAULTS.test(name)) return [];
  const { isMap, isScalar, parseDocument } = await import("yaml");
  const written = (node: unknown) => (isScalar(node) && node.value !== null ? JSON.stringify(node.value) : undefined);
  const keysOf = (table: unknown, owner: string | undefined, isNested: boolean): Declared[] =>
    (isMap(table) ? table.items : []).flatMap(({ key, value }): Declared[] => {
      if (!isScalar(key)) return [];
      const found: Declared = { name: String(key.value), kind: "key", owner, at: key.range?.[0] ?? 0 };
      if (isNested) return [{ ...found, value: written(value) }, ...keysOf(value, found.name, true)];
      if (!isMap(value)) return [found];
      const about = { start: found.at, end: value.range?.[1] ?? found.at };
      return [{ ...found, value: written(value.get("default", true)), about }];
    });
  const document = parseDocument(text);
  if (!ACTION.test(name)) return keysOf(document.contents, undefined, true);
  return ["inputs", "outputs"].flatMap((section) => keysOf(document.get(section), section, false));
}
