import type { Fact } from "../facts/facts.ts";
import type { Outline } from "../formats/format.ts";
import { formatOf, PLAIN_FORMAT } from "../formats/formats.ts";

/** The small part of a page's outline that links into it depend on. */
export interface Signposts extends Pick<Outline, "anchors" | "settings" | "frontMatter" | "isPartlyGenerated"> {
  /** Those that show another page's text within this one. */
  includes: Outline["links"];
}

export function signpostsOf({ anchors, settings, frontMatter, isPartlyGenerated, links }: Outline): Signposts {
  const includes = links.filter(({ by, within }) => by === "include" && !within);
  return { anchors, settings, frontMatter, isPartlyGenerated, includes };
}

export const SIGNPOSTS: Fact<Signposts> = {
  name: "signposts",
  make: (text, path) => signpostsOf((formatOf(path) ?? PLAIN_FORMAT).outline(text)),
};

/** Every page is asked for these, to learn where one is shown. Few have any, so the rest are not parsed. */
export const INCLUDES: Fact<Signposts["includes"]> = {
  name: "includes",
  make: async (text, path) =>
    formatOf(path)?.mayInclude?.(text) === false ? [] : (await SIGNPOSTS.make(text, path)).includes,
};
