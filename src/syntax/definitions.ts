import type { Node } from "web-tree-sitter";
import type { Grammar } from "./languages.ts";
import { cpp, csharp, go, java, rust } from "./rules/compiled.ts";
import { javascript } from "./rules/javascript.ts";
import type { Found, Rules } from "./rules/rule.ts";
import { bash, php, python, ruby } from "./rules/scripting.ts";

export interface Span {
  /** Offsets in the file's text; `end` is past the last character. */
  start: number;
  end: number;
}

export interface Definition extends Span {
  name: string;
  /** The type or object that it is a member of. */
  owner: string | null;
  /** An `extension` adds members to a type that is defined elsewhere, as Rust's `impl` does. */
  kind: "function" | "type" | "variable" | "extension";
  /** Defined inside a function. Local variables are not definitions at all. */
  local: boolean;
  /** The names of a type's supertypes. */
  bases: string[];
  /** The source text of a variable's value, when that is short. */
  value: string | null;
}

const RULES: Record<Grammar, Rules> = {
  typescript: javascript,
  tsx: javascript,
  javascript,
  python,
  go,
  rust,
  java,
  cpp,
  "c-sharp": csharp,
  ruby,
  php,
  bash,
};

/** Parents that are part of the definition they hold. */
const WRAPPERS = new Set(["export_statement", "decorated_definition", "template_declaration", "declaration_command"]);
/** Siblings that belong to the definition after them. */
const PREFIXES = new Set(["attribute_item", "decorator"]);
const LONGEST_VALUE = 200;

interface Scope extends Span {
  kind: Found["kind"];
  name: string;
}

interface Around {
  /** Where the last wrapper that has begun ends. */
  wrappedUntil: number;
  hasPrefixes: boolean;
}

export function qualifiedName({ owner, name }: Pick<Definition, "owner" | "name">): string {
  return owner ? `${owner}.${name}` : name;
}

/** In source order. */
export function findDefinitions(grammar: Grammar, root: Node): Definition[] {
  const rules = RULES[grammar];
  const definitions: Definition[] = [];
  const scopes: Scope[] = [];
  // Asking a node for its parent or its sibling walks down from the root, so it is done only where there may be one.
  const nodes = root.descendantsOfType([...Object.keys(rules), ...WRAPPERS, ...PREFIXES]);
  const types = nodes.map(({ type }) => type);
  const around: Around = { wrappedUntil: -1, hasPrefixes: types.some((type) => PREFIXES.has(type)) };
  for (const [index, node] of nodes.entries()) {
    const type = types[index] as string;
    if (WRAPPERS.has(type)) around.wrappedUntil = Math.max(around.wrappedUntil, node.endIndex);
    const rule = rules[type];
    if (!rule || !node.isNamed) continue;
    while ((scopes.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) scopes.pop();
    const found = rule(node, isFunction(scopes.at(-1)));
    for (const item of found) {
      const definition = define(item, node, scopes, around);
      if (definition) definitions.push(definition);
    }
    const [first] = found;
    if (first && found.length === 1 && opensScope(first, node, scopes)) {
      scopes.push({ kind: first.kind, name: first.name, start: node.startIndex, end: node.endIndex });
    }
  }
  return definitions;
}

const isFunction = (scope: Scope | undefined) => scope?.kind === "function" || scope?.kind === "closure";

function opensScope({ kind }: Found, node: Node, scopes: Scope[]): boolean {
  if (kind === "variable") return !isFunction(scopes.at(-1)) && node.type !== "enum_body";
  return kind !== "attribute";
}

function define(found: Found, node: Node, scopes: Scope[], around: Around): Definition | null {
  const { kind, name } = found;
  const enclosing = scopes.at(-1);
  if (kind === "closure" || !name || (kind === "variable" && isFunction(enclosing))) return null;
  const holder = kind === "attribute" ? scopes.findLast((scope) => scope.kind === "type") : enclosing;
  if (kind === "attribute" && !holder) return null;
  const owner = found.owner ?? (holder && !isFunction(holder) ? holder.name : null);
  const { value } = found;
  return {
    name,
    owner,
    kind: kind === "attribute" ? "variable" : kind,
    local: kind !== "attribute" && scopes.some(isFunction),
    bases: (found.bases ?? []).flatMap((base) => baseNames(base?.text ?? "")),
    value: value && value.endIndex - value.startIndex <= LONGEST_VALUE ? value.text.trim() : null,
    ...spanOf(found.extent ?? node, around),
  };
}

function spanOf(node: Node, { wrappedUntil, hasPrefixes }: Around): Span {
  const parent = node.startIndex <= wrappedUntil ? node.parent : null;
  const whole = parent && WRAPPERS.has(parent.type) ? parent : node;
  let first = whole;
  for (let before = hasPrefixes && whole.previousNamedSibling; before; before = before.previousNamedSibling) {
    if (PREFIXES.has(before.type)) first = before;
    else if (!before.type.endsWith("comment")) break;
  }
  return { start: first.startIndex, end: whole.endIndex };
}

const NOT_A_BASE = /^(?:extends?|implements|include|prepend|use|public|protected|private|virtual|object|Generic|ABC)$/;

function baseNames(list: string): string[] {
  const bare = list.replace(/(?<=\w)<[^>]*>+|\[[^\]]*\]+|\w+ *=[^,]*|\w+(?:\.|::|\\)/g, "");
  return (bare.match(/\w+/g) ?? []).filter((name) => !NOT_A_BASE.test(name));
}
