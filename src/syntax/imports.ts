import type { Node } from "web-tree-sitter";
import type { Grammar } from "./languages.ts";
import { withSyntaxTree } from "./parser.ts";

type Reader = (node: Node) => (string | undefined)[];

const field = (node: Node | null | undefined, name: string) => node?.childForFieldName(name) ?? undefined;
const unquoted = (node: Node | null | undefined) => node?.text.match(/^["'`<](.*)["'`>]$/)?.[1];
const nameIn = (node: Node | null) => (field(node, "name") ?? node)?.text;

const source: Reader = (node) => [unquoted(field(node, "source"))];
const path: Reader = (node) => [unquoted(field(node, "path"))];
const firstName: Reader = (node) => [node.namedChildren[0]?.text];
const included: Reader = (node) => [unquoted(node.descendantsOfType(["string", "encapsed_string"])[0])];
const callOf =
  (callee: string, names: RegExp): Reader =>
  (node) =>
    names.test(field(node, callee)?.text ?? "") ? [unquoted(field(node, "arguments")?.namedChildren[0])] : [];

/** `a::{b, c::d}` is `a::b` and `a::c::d`. */
function usePaths(node: Node | null | undefined): string[] {
  if (!node) return [];
  if (node.type === "use_list") return node.namedChildren.flatMap(usePaths);
  if (node.type === "use_as_clause" || node.type === "use_wildcard") return usePaths(node.namedChildren[0]);
  if (node.type !== "scoped_use_list") return [node.text];
  return usePaths(field(node, "list")).map((rest) => `${field(node, "path")?.text}::${rest}`);
}

function fromImport(node: Node): string[] {
  const from = field(node, "module_name")?.text ?? "";
  const names = node.childrenForFieldName("name").map(nameIn);
  return names.length > 0 ? names.map((name) => `${from}${from.endsWith(".") ? "" : "."}${name}`) : [from];
}

const JAVASCRIPT = {
  import_statement: source,
  export_statement: source,
  call_expression: callOf("function", /^(?:require|import)$/),
};

/** The kinds of node that import something, for each grammar. */
const READERS: Partial<Record<Grammar, Record<string, Reader>>> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  python: {
    import_statement: (node) => node.childrenForFieldName("name").map(nameIn),
    import_from_statement: fromImport,
  },
  go: { import_spec: path },
  rust: {
    use_declaration: (node) => usePaths(field(node, "argument")),
    mod_item: (node) => (field(node, "body") ? [] : [nameIn(node)]),
  },
  java: { import_declaration: firstName },
  cpp: { preproc_include: path },
  "c-sharp": { using_directive: (node) => [node.namedChildren.at(-1)?.text] },
  ruby: { call: callOf("method", /^require(?:_relative)?$/) },
  php: {
    namespace_use_clause: firstName,
    require_expression: included,
    require_once_expression: included,
    include_expression: included,
    include_once_expression: included,
  },
};

/** What a file imports, as it is written there: a path, or a module with any name that is taken from it. */
export function findImports(grammar: Grammar, text: string): Promise<string[]> {
  const readers = READERS[grammar] ?? {};
  return withSyntaxTree(grammar, text, (root) =>
    root
      .descendantsOfType(Object.keys(readers))
      .flatMap((node) => (node && readers[node.type]?.(node)) ?? [])
      .filter((name) => name !== undefined),
  );
}
