import { readManifest, runnerOf } from "../../../project/manifest.ts";
import { escapeRegExp, wholeWord } from "../../../text/names.ts";
import { lowestAllowed } from "../../versions.ts";
import type { Declared, Source } from "./source.ts";

/** How each runtime's requirement is spelled, where that is not by the runtime's name alone. */
const REQUIRED_AS: Record<string, RegExp> = {
  python: /requires-python|python_requires|^python *=/m,
  rust: /rust-version/,
  go: /^go /m,
  ruby: /required_ruby_version/,
  java: /maven\.compiler\.|java\.version|<release>|Compatibility|options\.release/,
  swift: /swift-tools-version/,
  cmake: /cmake_minimum_required/i,
};

/** What a manifest or a makefile offers and needs. */
export function readPackage({ path, text }: Source): Declared[] {
  const manifest = readManifest(path, text);
  if (!manifest) return [];
  // The parsers keep no positions, so a name is looked for below the heading of its section.
  const offer = (kind: Declared["kind"], name: string, section: RegExp): Declared => {
    const place = new RegExp(String.raw`(?<=^|["'/:>{[]|^\s+)${escapeRegExp(name)}(?![\w.-])`, "gm");
    place.lastIndex = Math.max(0, text.search(section));
    return { name, kind, at: place.exec(text)?.index ?? text.search(wholeWord(name)) };
  };
  const scripts = [...manifest.scripts].filter(([name]) => !/^\.[A-Z_]+$/.test(name));
  return [
    ...(manifest.name ? [offer("package", manifest.name, /^/)] : []),
    ...manifest.programs.map((name) => offer("program", name, /\bbin\b|scripts|executable/)),
    ...scripts.map(([name, value]) => ({
      ...offer("script", name, /"(?:scripts|tasks)"/),
      owner: runnerOf(path),
      value,
    })),
    ...manifest.dependencies.map((name) => offer("dependency", name, /ependenc|require/)),
    ...manifest.extras.map((name) => offer("extra", name, /optional-dependencies|dependency-groups|extras|\[features/)),
    ...Object.entries(manifest.ranges).flatMap(([name, range]): Declared[] => {
      const value = range && lowestAllowed(range);
      return value
        ? [{ name, kind: "requirement", value, at: text.search(REQUIRED_AS[name] ?? new RegExp(`"${name}" *:`)) }]
        : [];
    }),
  ];
}
