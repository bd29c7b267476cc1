import { type Definition, findDefinitions } from "../../syntax/definitions.ts";
import { languageOf } from "../../syntax/languages.ts";
import { withSyntaxTree } from "../../syntax/parser.ts";
import type { Offers } from "./offer.ts";

/** The facts that take a parse of source code, which is the dearest work of a check. Either thread can make them. */
export const PARSERS = {
  async offers(text: string, path: string): Promise<Offers> {
    return (await import("./offers/offers.ts")).readOffers(path, text);
  },

  async definitions(text: string, path: string): Promise<Definition[]> {
    const grammar = languageOf(path, text)?.grammar;
    return grammar ? withSyntaxTree(grammar, text, (root) => findDefinitions(grammar, root)) : [];
  },
};

export interface Job {
  number: number;
  parser: keyof typeof PARSERS;
  text: string;
  path: string;
}
