import { baseName, folderOf } from "../../../text/paths.ts";
import type { Codebase } from "../../codebase.ts";
import { formatOf } from "../../formats/formats.ts";
import type { Edit } from "../../history/timeline.ts";
import { SIGNPOSTS } from "../../sites/signposts.ts";

/** A link spells the end of its target's path, or a word of its heading. */
export async function wordsOfLinksTo({ facts }: Codebase, { path, before, after }: Edit): Promise<string[]> {
  if (!before) return [];
  const stem = baseName(path).replace(/^\d+[-_. ]+(?=\D)|(?<=.)\.[^.]*$/g, "");
  const byPath = [longestWord(stem), ...(/^(?:_?index|readme)$/i.test(stem) ? [baseName(folderOf(path)) || "/"] : [])];
  const signpostsIn = (entry: typeof after) =>
    entry && formatOf(path) ? facts.of(SIGNPOSTS, { path, id: entry.id }) : null;
  const [old, current] = await Promise.all([signpostsIn(before), signpostsIn(after)]);
  const kept = current?.anchors.map(({ title, id }) => `${title}#${id}`) ?? [];
  const lost = (old?.anchors ?? []).filter(({ title, id }) => {
    const index = kept.indexOf(`${title}#${id}`);
    return index < 0 || kept.splice(index, 1).length === 0;
  });
  const includes = (signposts: typeof old) => signposts?.includes.map(({ text }) => text).join();
  const addresses = [old, current].map((signposts) => signposts?.settings.slug ?? signposts?.settings.id ?? "");
  const isReplaced = !after || addresses[0] !== addresses[1] || includes(old) !== includes(current);
  const names = lost.map(({ title, id }) => longestWord(id ?? title ?? ""));
  return [...names, ...(isReplaced ? [...byPath, longestWord(addresses[0] || stem)] : [])];
}

/** Escapes and a site's spelling leave plain letters alone. */
function longestWord(text: string): string {
  return (text.match(/[a-z0-9]+/gi) ?? []).sort((a, b) => b.length - a.length)[0] ?? "#";
}
