import type { Node } from "web-tree-sitter";

/** What a rule makes of a node. */
export interface Found {
  /**
   * - `function`: what is assigned inside it is local.
   * - `type`, `variable`: what is defined inside it is its member.
   * - `attribute`: a member of the enclosing type, though assigned inside a method.
   * - `closure`, `extension`: define nothing, and enclose as a function and a type do.
   */
  kind: "function" | "type" | "variable" | "attribute" | "closure" | "extension";
  name: string;
  /** For a member that is defined outside its type. */
  owner?: string | undefined;
  /** The node that lists what a type inherits from. */
  bases?: (Node | null | undefined)[];
  value?: Node | null | undefined;
  /** The definition's whole extent, where that is more than the node. */
  extent?: Node | null | undefined;
}

/** `isLocal` says that it stands in a function, where a variable is no definition and so need not be given. */
export type Rule = (node: Node, isLocal?: boolean) => Found[];

/** Rules by node type. */
export type Rules = Record<string, Rule>;

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

export function childrenOfType(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];
}

/** For nodes that have a `name` field. `baseTypes` are the children that list supertypes. */
export function named(kind: Found["kind"], ...baseTypes: string[]): Rule {
  return (node) => {
    const name = field(node, "name")?.text;
    if (!name) return [];
    const value = kind === "variable" ? field(node, "value") : null;
    return [{ kind, name, value, bases: baseTypes.length > 0 ? childrenOfType(node, ...baseTypes) : [] }];
  };
}

export const closure: Rule = () => [{ kind: "closure", name: "" }];

/** One rule for several node types, separated by spaces. */
export function each(types: string, rule: Rule): Rules {
  return Object.fromEntries(types.split(" ").map((type) => [type, rule]));
}

/** `Server` in `*pkg.Server[T]` or `a::Server<T>`. */
export function typeName(node: Node | null | undefined): string | undefined {
  return /[\p{L}\p{N}_]+(?=\W*$)/u.exec(node?.text.replace(/[<[].*/s, "") ?? "")?.[0];
}
