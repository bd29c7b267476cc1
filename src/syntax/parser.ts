import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";
import { remember } from "../system/collections.ts";
import type { Grammar } from "./languages.ts";

const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<typeof import("web-tree-sitter")> | undefined;

async function createParser(grammar: Grammar): Promise<Parser> {
  runtime ??= import("web-tree-sitter").then(async (module) => {
    await module.Parser.init();
    return module;
  });
  const treeSitter = await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(file));
}

/** Parses `text` and hands its root to `read`. The tree is freed afterwards, so no node may be kept. */
export async function withSyntaxTree<T>(grammar: Grammar, text: string, read: (root: Node) => T): Promise<T> {
  const parser = await remember(parsers, grammar, () => createParser(grammar));
  const tree = parser.parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
