import { isSavedReport } from "../../../project/file-roles.ts";
import { languageOf } from "../../../syntax/languages.ts";
import { lineFinder } from "../../../text/lines.ts";
import type { Offer, Offers } from "../offer.ts";
import { readDefinitions } from "./definitions.ts";
import { readEnvironment } from "./environment.ts";
import { readFlags } from "./flags.ts";
import { isGenerated } from "./generated.ts";
import { readManifest } from "./manifests.ts";
import { type Declared, type Reader, Source } from "./source.ts";
import { isMakefile, readTargets } from "./targets.ts";

const READERS: Reader[] = [readDefinitions, readFlags, readEnvironment, readTargets, readManifest];

/** What a file offers, in the order of its lines. Depends on nothing but the arguments, and is plain JSON. */
export async function readOffers(path: string, text: string): Promise<Offers> {
  const language = languageOf(isMakefile(path) ? "Makefile" : path, text);
  if (!language || isSavedReport(path, text)) return { offers: [], imports: [], isGenerated: false };
  const source = await Source.read(path, text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"), language);
  const declared = (await Promise.all(READERS.map((read) => read(source)))).flat();
  return { offers: toOffers(declared, source), imports: [], isGenerated: isGenerated(source) };
}

/** Overloads stay apart, since one of them may be deprecated alone. Any other name is offered once. */
function toOffers(declared: Declared[], { text }: Source): Offer[] {
  const lineAt = lineFinder(text);
  const offers = new Map<string, Offer>();
  for (const { at, ...rest } of declared.sort((a, b) => a.at - b.at)) {
    const key = [rest.kind, rest.owner, rest.name, rest.kind === "function" ? at : ""].join("\0");
    const stated = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));
    const first = offers.get(key) ?? { name: rest.name, kind: rest.kind, line: lineAt(Math.max(0, at)) };
    offers.set(key, { ...stated, ...first });
  }
  return [...offers.values()];
}
