import { languageOf } from "../../syntax/languages.ts";
import type { Outline, Region } from "../formats/format.ts";
import type { Mention, Reference } from "../reference.ts";
import { IS_TOOL } from "../tools.ts";
import { readCommands } from "./commands.ts";
import { readListing, readOutput } from "./examples.ts";
import { readProse, shift } from "./prose.ts";
import { readValues } from "./values.ts";

const SHELL =
  /^(?:|sh|bash|zsh|fish|shell|console|shell-?session|terminal|text|txt|none|output|env|dotenv|powershell)$/;
const DATA = /^(?:ya?ml|json[c5]?|toml|ini|cfg|properties|hcl|docker(?:file)?)$/;
const LANGUAGE_NAMES =
  /^(?:typescript|javascript|i?python3?|pycon|rust|golang|ruby|csharp|c\+\+|c#|kotlin|cmake|xml|html|css|gradle|jinja2?)$/;
const IMPORTS = [
  /\b(?:import|const)\s+(?<names>[^;"'=]{1,500}?)\s*(?:from\s*|= require\()["'](?<module>[^"']+)/g,
  /^[>\s]*from (?<module>[\w.]+) import (?<names>\([^)]*\)|.*)/gm,
  /^[>\s]*import (?<names>(?<module>[\w.]+)(?: as \w+)?);?$/gm,
  /^\s*use (?<module>\w+)::(?<names>[^;]*)/gm,
];

/** Whether a region is code that a program's author would write, as against commands, output, settings or a diagram. */
export function isExample({ kind, label }: Region): boolean {
  return kind === "code" && (label === "" || (!SHELL.test(label) && isProgram(label)));
}

const isProgram = (label: string) => LANGUAGE_NAMES.test(label) || !!languageOf(`example.${label}`)?.isCode;

export function readLinks({ links }: Outline): Mention[] {
  return links.map(({ offset, ...link }) => ({ reference: { kind: "link", ...link }, offset }));
}

/** Everything that a page names, in order. `readers` find the kinds that have a wording of their own. */
export function readMentions(
  page: string,
  outline: Outline,
  readers: ((page: string, region: Region, heading: string) => Mention[])[] = [],
): Mention[] {
  const { regions } = outline;
  const named = regions.map((region) => distinct(readRegion(page, region)));
  let heading = "";
  const others = regions.flatMap((region) => {
    if (region.kind === "heading") heading = region.label;
    return readers.flatMap((read) => read(page, region, heading));
  });
  const mentions = [...named.flat(), ...readValues(page, regions, named), ...others, ...readLinks(outline)];
  const examples = regions.filter(isExample).map(({ start, end }) => page.slice(start, end));
  shareWhatIsKnown(mentions, examples.join("\n"));
  return mentions.sort((a, b) => a.offset - b.offset);
}

function readRegion(page: string, region: Region): Mention[] {
  if (region.kind !== "code") return readProse(page, region);
  const [text, { label, start }] = [page.slice(region.start, region.end), region];
  if (SHELL.test(label)) return shift([...readCommands(text), ...readListing(text), ...readOutput(text)], start);
  return DATA.test(label) || isProgram(label) ? shift(readListing(text, DATA.test(label)), start) : [];
}

/** Where two readers saw the same name, the first knows best. */
function distinct(mentions: Mention[]): Mention[] {
  if (mentions.length < 2) return mentions;
  const seen = new Set<string>();
  return mentions.filter(({ reference: { kind, text }, offset }) => {
    const key = `${offset + text.length}${kind}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** The program that one part of a page gives a flag, and the module that it gives a name, hold for the whole page. */
function shareWhatIsKnown(mentions: Mention[], examples: string): void {
  const modules = new Map<string, string>();
  for (const { groups } of IMPORTS.flatMap((pattern) => [...examples.matchAll(pattern)])) {
    for (const name of groups?.names?.match(/[\w$]+/g) ?? []) modules.set(name, groups?.module ?? "");
  }
  const references: Reference[] = mentions.map(({ reference }) => reference);
  const programs = new Map<string, string>();
  for (const reference of references) {
    if (reference.kind !== "flag" || !reference.program) continue;
    // A page that shows `app --force` is about that flag, though it shows `git push --force` too.
    if (!programs.has(reference.text) || !IS_TOOL.test(reference.program))
      programs.set(reference.text, reference.program);
  }
  for (const reference of references) {
    if (reference.kind === "flag") reference.program ??= programs.get(reference.text) ?? null;
    if (reference.kind !== "symbol" || modules.size === 0) continue;
    const module = modules.get(/^[\w$]*/.exec(reference.text)?.[0] ?? "") ?? modules.get(reference.callee ?? "");
    if (module) reference.module = module;
  }
}
