import { unique } from "../../system/collections.ts";
import { extensionOf, foldersAbove } from "../../text/paths.ts";
import { asciidoc } from "../formats/asciidoc.ts";
import type { Anchor } from "../formats/format.ts";
import { rst } from "../formats/rst.ts";
import { docutilsId, spellAsciidoc, spellGithub } from "./anchors.ts";
import type { Site, Way } from "./site.ts";
import { byPath, byStem, includeWays } from "./ways.ts";

export function spellByFormat(anchors: Anchor[], page: string, settings: Record<string, string>): string[][] {
  if (asciidoc.extensions.includes(extensionOf(page))) return spellAsciidoc(anchors, settings);
  const names = spellGithub(anchors);
  if (!rst.extensions.includes(extensionOf(page))) return names;
  return anchors.map(({ title, id }, index) => unique([...(names[index] ?? []), docutilsId(id ?? title ?? "")]));
}

/** The repository as a code host shows it. It is the site of every page that has no other. */
export const github: Site = {
  name: "GitHub",
  shows: () => true,
  ways(tree, page, link): Way[] {
    if (link.by === "label") return [];
    if (link.by === "include") return includeWays(tree, foldersAbove(page), link);
    const [folder = ""] = foldersAbove(page);
    const stem = link.by === "document" ? [byStem(tree, folder, link, [`.${extensionOf(page)}`], "stem")] : [];
    return [byPath(tree, page, link, ""), ...stem];
  },
  spell: spellByFormat,
  normalise: (anchor) => anchor.toLowerCase().replace(/^user-content-/, ""),
  knowsAnchors: true,
  generates: false,
  config: "",
};
