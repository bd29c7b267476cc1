import type { Node } from "web-tree-sitter";
import type { Grammar } from "./languages.ts";

// What formatters change without changing what the code does.

export interface Place {
  node: Node;
  type: string;
  parent: string;
  siblings: Node[];
  index: number;
}

export const STRING_TYPES = new Set(["string", "encapsed_string", "raw_string"]);

const SCRIPT = new Set<Grammar>(["typescript", "tsx", "javascript"]);
const OPTIONAL_SEMICOLONS = new Set<Grammar>([...SCRIPT, "python", "go", "ruby", "bash"]);
const OPTIONAL_PARENTHESES =
  /^(?:parenthesized_(?:expression|type|statements)|formal_parameters|import_from_statement|tuple|tuple_pattern|with_clause)$/;
const OPTIONAL_COMMAS = /^(?:interface_body|object_type|match_arm)$/;
/** With one element, the comma is what makes these a tuple. */
const TUPLES = /^(?:tuple(?:_expression|_pattern|_type)?|expression_list|pattern_list|subscript)$/;

const isComment = (node: Node) => node.type.endsWith("comment");

/** Whether the node is a comment, or punctuation that a formatter may add and remove. */
export function isLayout(grammar: Grammar, place: Place): boolean {
  const { node, type, parent, siblings, index } = place;
  switch (type) {
    case ";":
      return OPTIONAL_SEMICOLONS.has(grammar) && !/^(?:\w*for_statement|for_clause|empty_statement)$/.test(parent);
    case "empty_statement":
      return /^(?:program|statement_block)$/.test(parent);
    case ",":
      return OPTIONAL_COMMAS.test(parent) || isTrailingComma(place);
    case "(":
    case ")":
      return OPTIONAL_PARENTHESES.test(parent) && (siblings.length > 2 || parent === "formal_parameters");
    case "{":
    case "}":
      return grammar === "rust" && parent === "block" && siblings.length === 3 && isBareBody(node.parent);
    case "arguments":
    case "argument_list":
      return /^(?:new_expression|class_definition)$/.test(parent) && node.childCount === 2;
    case "|":
      return parent === "union_type" && index === 0;
    case "expression_statement":
      return grammar === "python" && node.namedChildCount === 1 && isPlainString(node.firstNamedChild);
    case "jsx_expression":
      return /^\{(?:" "|' '|\s*\/\*[\s\S]*\*\/\s*)\}$/.test(node.text);
    default:
      return type === "line_continuation" || type.endsWith("comment");
  }
}

function isTrailingComma({ parent, siblings, index }: Place): boolean {
  let next = index + 1;
  while (siblings[next] && isComment(siblings[next] as Node)) next++;
  if (!/^[)\]}>]?$/.test(siblings[next]?.type ?? "")) return false;
  return !TUPLES.test(parent) || siblings.filter((sibling) => sibling.type === ",").length > 1;
}

/** rustfmt puts braces around a match arm or a closure that no longer fits its line. */
function isBareBody(block: Node | null): boolean {
  return /^(?:match_arm|closure_expression)$/.test(block?.parent?.type ?? "");
}

/** A string that stands alone in Python is a docstring. */
function isPlainString(node: Node | null): boolean {
  return node?.type === "string" && !node.namedChildren.some((part) => part.type === "interpolation");
}

/** The same text for `'a'` and `"a"`, where the language gives them the same meaning. */
export function canonicalString(grammar: Grammar, text: string, isKey: boolean): string {
  const [, prefix = "", quote, content = ""] = /^(\w*)("""|'''|["'])(.*)\2$/s.exec(text) ?? [];
  const quotesAreAlike = SCRIPT.has(grammar) || grammar === "python";
  if (!quote || (!quotesAreAlike && /[\\$`]|#[{@]/.test(content))) return text;
  if (isKey && SCRIPT.has(grammar) && /^[\w$]+$/.test(content)) return content;
  const unescaped = /r/i.test(prefix) ? content : content.replace(/\\(["'])|\\./gs, (all, kept) => kept ?? all);
  return `${prefix.toLowerCase().replace("u", "")}"${unescaped}"`;
}

export function canonicalLeaf(type: string, text: string): string {
  if (/^(?:number|integer|float)$/.test(type)) return canonicalNumber(text.toLowerCase());
  if (type === "regex_flags") return [...text].sort().join("");
  if (type === "jsx_text") return text.trim().replace(/\s+/g, " ");
  if (type === "string_start" || type === "string_end") return text.toLowerCase().replaceAll("'", '"');
  return text.trim() === "" && !/string|content/.test(type) ? "" : text;
}

/** `.5`, `0.50` and `0.5` are one number, as are `1e+3` and `1e3`. */
function canonicalNumber(text: string): string {
  if (text.startsWith("0x")) return text;
  return text
    .replace(/^\./, "0.")
    .replace(/(\.\d*?)0*(?=e|$)/, "$1")
    .replace("e+", "e");
}

/** A template of HTML, CSS or GraphQL, whose white space formatters lay out too. */
export function isEmbeddedCode(node: Node): boolean {
  return /^(?:html|svg|css|gql|graphql)$/.test(node.previousNamedSibling?.text ?? "");
}

/** A link in a chain such as `a || (b || c)`, which means the same however it is grouped. */
export function continuesChain(node: Node): boolean {
  const operatorOf = (one: Node | null) => one?.childForFieldName("operator")?.type ?? "";
  const operator = operatorOf(node);
  if (!/^(?:&&|\|\||\?\?)$/.test(operator)) return false;
  let { parent } = node;
  while (parent?.type === "parenthesized_expression") parent = parent.parent;
  return operatorOf(parent) === operator;
}

/** Python joins strings that stand side by side, and formatters split and merge them. Null unless all are alike. */
export function joinedString(node: Node): string | null {
  const pieces = node.namedChildren.filter((piece) => !isComment(piece));
  if (!pieces.every(isPlainString)) return null;
  const texts = pieces.map(({ text }) => canonicalString("python", text, false));
  return texts.every((text) => text.startsWith('"')) ? `"${texts.map((text) => text.slice(1, -1)).join("")}"` : null;
}
