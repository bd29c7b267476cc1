import type { Anchor, Destination } from "../formats/format.ts";
import type { Tree } from "./tree.ts";

/** One way in which a site may read a link's target. */
export interface Way {
  /** The same for the same way in another commit, so that a link is rewritten in the manner in which it worked. */
  name: string;
  /** The file or folder that the link leads to. */
  find(): Promise<string | null>;
  /** The target that leads to a path in this way. */
  spell(path: string): Promise<string | null>;
  /** `address` goes by where the site serves a page, which a redirect can change. `guess` is how many sites would do it. */
  basis: "file" | "address" | "guess";
  /** The anchor that the target itself stands for. */
  anchor?: string;
}

/** What shows pages to readers: a code host, or a site that a generator builds. */
export interface Site {
  name: string;
  shows(page: string): boolean;
  /** In the order in which they are tried. */
  ways(tree: Tree, page: string, link: Destination): Way[] | Promise<Way[]>;
  /** For each of a page's anchors, the names that reach it. The first is the one to write. */
  spell(anchors: Anchor[], page: string, settings: Record<string, string>): string[][];
  /** What it makes of the anchor in a link before it looks for it. */
  normalise?(anchor: string): string;
  /** Where a page names itself for such a link, as with a label: the pattern of that line. */
  declarationOf?(link: Destination): RegExp | null;
  /** Whether `spell` is known to give the site's own spelling. */
  knowsAnchors: boolean;
  /** Whether it may serve pages, files or anchors that a plugin or a script makes. */
  generates: boolean;
  /** Its settings as text, in which a redirect would be named. */
  config: string;
}

export interface Generator {
  /** The paths of its config files. */
  config: RegExp;
  /** The site that one such file sets up, as far as it can be read without running it. */
  open(tree: Tree, configPath: string): Promise<Site | null>;
}

/** The values that a key is given as plain strings, in YAML, TOML, JavaScript or Python. */
export function settingsIn(config: string, key: string): string[] {
  const setting = new RegExp(
    String.raw`^(?![ \t]*(?:#|//)).*?\b${key}["']? *[:=] *(?:["'\x60]([^"'\x60$\n]*)["'\x60]|([\w./:-]+) *(?:#.*)?$)`,
    "gm",
  );
  return [...config.matchAll(setting)].map(([, quoted, plain]) => quoted ?? plain ?? "");
}
