import { z } from "zod";
import type { Context } from "../drift/context.ts";
import { symbolName, symbolParts } from "../drift/specs/parts.ts";
import { isRegular } from "../git/tree.ts";
import { isOwnRecord } from "../project/file-roles.ts";
import { groupBy, unique } from "../system/collections.ts";
import { joinInside } from "../text/paths.ts";

export const anchorsShape = z.array(
  z.object({
    file: z.string().describe("From the repository's root."),
    symbols: z.array(z.string()).default([]),
  }),
);
export type NamedAnchor = z.infer<typeof anchorsShape>[number];

export interface Resolution {
  anchors: NamedAnchor[];
  /** Why each of the others names nothing. */
  problems: string[];
}

/** Keeps the files and symbols that exist. An anchor that loses all its symbols goes with them. */
export async function resolveAnchors({ history, sources }: Context, written: NamedAnchor[]): Promise<Resolution> {
  const { anchors, problems }: Resolution = { anchors: [], problems: [] };
  for (const [file, group] of groupBy(written, (anchor) => joinInside("", anchor.file.replaceAll("\\", "/")))) {
    const entry = history.files.get(file ?? "");
    if (!file || !isRegular(entry) || isOwnRecord(file)) {
      problems.push(`${group[0]?.file} is no file of the project`);
      continue;
    }
    const named = unique(group.flatMap(({ symbols }) => symbols.map((symbol) => symbol.trim()).filter(Boolean)));
    const parsed = named.length > 0 ? await sources.parse({ path: file, id: entry.id }) : null;
    const symbols = named.filter((symbol) => parsed && symbolParts(symbolName(symbol), parsed).length > 0);
    problems.push(...named.filter((symbol) => !symbols.includes(symbol)).map((symbol) => `${file} has no ${symbol}`));
    if (symbols.length > 0 || named.length === 0) anchors.push({ file, symbols });
  }
  return { anchors, problems };
}
