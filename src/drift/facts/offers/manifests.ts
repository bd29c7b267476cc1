import { isRecord } from "../../../project/data-file.ts";
import { baseName } from "../../../text/paths.ts";
import type { Declared, Source } from "./source.ts";

export async function readManifest({ path, text }: Source): Promise<Declared[]> {
  if (baseName(path) !== "package.json") return [];
  const manifest: unknown = (await import("jsonc-parser")).parse(text);
  if (!isRecord(manifest)) return [];
  const entries = (table: unknown) => Object.entries(isRecord(table) ? table : {});
  const offer = (kind: Declared["kind"], name: string): Declared => ({ name, kind, at: text.indexOf(`"${name}"`) });
  return [
    ...(typeof manifest.name === "string" ? [offer("package", manifest.name)] : []),
    ...entries(manifest.bin).map(([name]) => offer("program", name)),
    ...entries(manifest.scripts).map(([name, run]) => ({
      ...offer("script", name),
      owner: "package",
      value: String(run),
    })),
    ...[manifest.dependencies, manifest.devDependencies].flatMap(entries).map(([name]) => offer("dependency", name)),
  ];
}
