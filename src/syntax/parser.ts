import { createRequire } from "node:module";
import type { Node, Parser, Tree } from "web-tree-sitter";
import { remember } from "../system/collections.ts";
import type { Grammar } from "./languages.ts";

const parsers = new Map<Grammar, Promise<Parser>>();
/** The last few, oldest first. A file that lost a name is read for its offers, its definitions and its tokens. */
const recent: { grammar: Grammar; text: string; tree: Tree }[] = [];
const MOST_TREES_KEPT = 8;
const MOST_CHARACTERS_KEPT = 200_000;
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

/** Parses `text` and hands its root to `read`. The tree may be freed afterwards, so no node may be kept. */
export async function withSyntaxTree<T>(grammar: Grammar, text: string, read: (root: Node) => T): Promise<T> {
  const parser = await remember(parsers, grammar, () => createParser(grammar));
  const known = recent.find((one) => one.grammar === grammar && one.text === text);
  const tree = known?.tree ?? parser.parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  if (!known) recent.push({ grammar, text, tree });
  try {
    return read(tree.rootNode);
  } finally {
    while (
      recent.length > MOST_TREES_KEPT ||
      recent.reduce((sum, one) => sum + one.text.length, 0) > MOST_CHARACTERS_KEPT
    ) {
      recent.shift()?.tree.delete();
    }
  }
}
