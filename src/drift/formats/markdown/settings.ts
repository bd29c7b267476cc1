import { matchesIn } from "../../../text/matches.ts";
import type { Outline } from "../format.ts";
import { addLink } from "../outline.ts";

const FIELD = /^([ \t-]*)([\w-]+)(?::| =) +(["']?)(\S.*)$/gm;
/** The keys under which themes take a link, as in the buttons of a VitePress home page. */
const HOLDS_LINK = /^(?:link|href|src|image)$/;

/** Goes by lines, since a parser for YAML would cost more than all the rest of the page. */
export function readSettings(frontMatter: string, outline: Outline): void {
  for (const { 0: line, 1: indent, 2: key = "", 3: quote, 4: rest = "", index } of matchesIn(frontMatter, FIELD)) {
    const value = rest.split(quote || " #", 1)[0]?.trimEnd() ?? "";
    if (!indent) outline.settings[key] = value;
    if (HOLDS_LINK.test(key) && /^\S*[./]\S*$/.test(value)) {
      addLink(outline, value, index + line.length - rest.length, "url", "front-matter");
    }
  }
}
