import { isSavedReport } from "../../../project/file-roles.ts";
import { isManifest } from "../../../project/manifest.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { lineFinder } from "../../../text/lines.ts";
import type { Offer, Offers } from "../offer.ts";
import { readAccessors } from "./accessors.ts";
import { readDefinitions } from "./definitions.ts";
import { withDeprecations } from "./deprecations.ts";
import { readDerives } from "./derives.ts";
import { readEnvironment } from "./environment.ts";
import { readFlags } from "./flags.ts";
import { isGenerated } from "./generated.ts";
import { readLookups } from "./lookups.ts";
import { readPackage } from "./manifests.ts";
import { readModels } from "./models.ts";
import { readImports, readReexports } from "./modules.ts";
import { readParameters } from "./parameters.ts";
import { readRegistered } from "./registered.ts";
import { readRustItems } from "./rust-items.ts";
import { readSchemas } from "./schemas.ts";
import { readSettingsFile } from "./settings-files.ts";
import { type Declared, type Reader, Source } from "./source.ts";
import { readStructTags } from "./struct-tags.ts";
import { readSwitches } from "./switches.ts";

const isCode = ({ language }: Source) => language.isCode;
const isAny = () => true;
const isIn =
  (...dialects: string[]) =>
  ({ dialect }: Source) =>
    dialects.includes(dialect);

const READERS: [applies: (source: Source) => boolean, read: Reader][] = [
  [isCode, readDefinitions],
  [isCode, readParameters],
  [isCode, readFlags],
  [isCode, readEnvironment],
  [isCode, readRegistered],
  [isCode, readLookups],
  [isIn("javascript", "python", "kt", "java", "c-sharp"), readModels],
  [(source) => isCode(source) || isIn("json")(source), readSchemas],
  [isIn("javascript", "python", "rust"), readReexports],
  [isIn("kt", "java"), readAccessors],
  [isIn("go"), readStructTags],
  [isIn("rust"), readDerives],
  [isIn("rust"), readRustItems],
  [isAny, readSwitches],
  [isAny, readSettingsFile],
  [isAny, readPackage],
];

/** What a file offers, in the order of its lines. Depends on nothing but the arguments, and is plain JSON. */
export async function readOffers(path: string, text: string): Promise<Offers> {
  // A manifest in no language of its own, such as `go.mod`, is read as plain configuration.
  const language = languageOf(path, text) ?? (isManifest(path) ? languageOf("Makefile") : undefined);
  if (!language || isSavedReport(path, text)) return { offers: [], imports: [], isGenerated: false };
  const source = await Source.read(path, text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"), language);
  const found = await Promise.all(READERS.map(([applies, read]) => (applies(source) ? read(source) : [])));
  const offers = toOffers(withDeprecations(found.flat(), source), source);
  return { offers, imports: readImports(source), isGenerated: isGenerated(source) };
}

/** Overloads stay apart, since one of them may be deprecated alone. Any other name is offered once. */
function toOffers(declared: Declared[], { text }: Source): Offer[] {
  const lineAt = lineFinder(text);
  const offers = new Map<string, Offer>();
  for (const { at, about: _, ...rest } of declared.sort((a, b) => a.at - b.at)) {
    const key = [rest.kind, rest.owner, rest.name, rest.kind === "function" ? at : ""].join("\0");
    const stated = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));
    const first = offers.get(key) ?? { name: rest.name, kind: rest.kind, line: lineAt(Math.max(0, at)) };
    offers.set(key, { ...stated, ...first });
  }
  return [...offers.values()];
}
