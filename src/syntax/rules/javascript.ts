import type { Node } from "web-tree-sitter";
import { closure, each, type Found, field, named, type Rules } from "./rule.ts";

function kindOfValue(value: Node | null): Found["kind"] {
  if (value?.type === "class") return "type";
  return /^(arrow_function|function_expression|generator_function)$/.test(value?.type ?? "") ? "function" : "variable";
}

function variable(node: Node, isLocal = false): Found[] {
  const value = field(node, "value");
  if (isLocal && kindOfValue(value) === "variable") return [];
  const name = field(node, "name");
  // An import in all but syntax: the name belongs to another module.
  if (!name || /^(?:require|await import)\(/.test(value?.text ?? "")) return [];
  const extent = node.parent?.namedChildCount === 1 ? node.parent : null;
  if (name.type === "identifier") return [{ kind: kindOfValue(value), name: name.text, value, extent }];
  const bound = name.descendantsOfType(["identifier", "shorthand_property_identifier_pattern"]);
  return bound.map(({ text }) => ({ kind: "variable", name: text, extent }));
}

function property(node: Node, isLocal = false): Found[] {
  const value = field(node, "value");
  if (isLocal && kindOfValue(value) === "variable") return [];
  const key = field(node, "name") ?? field(node, "property") ?? field(node, "key");
  const name = key?.text.replace(/^["'#]|["']$/g, "") ?? "";
  return /^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name) ? [{ kind: kindOfValue(value), name, value }] : [];
}

function assignment(node: Node): Found[] {
  const [, target, name] = /^([\w$.]+)\.#?([\w$]+)$/.exec(field(node, "left")?.text ?? "") ?? [];
  if (!target || !name || name === "exports") return [];
  const value = field(node, "right");
  const kind = kindOfValue(value);
  if (target === "this") return [{ kind: "attribute", name }];
  if (/^(module\.)?exports$/.test(target)) return [{ kind, name, value }];
  return kind === "function"
    ? [
        {
          kind,
          name,
          owner: target
            .replace(/\.prototype$/, "")
            .split(".")
            .at(-1),
        },
      ]
    : [];
}

export const javascript: Rules = {
  ...each("function_declaration generator_function_declaration function_signature", named("function")),
  ...each("method_definition method_signature abstract_method_signature", (node) =>
    property(node).map((found) => ({ ...found, kind: "function" })),
  ),
  ...each("class_declaration abstract_class_declaration class", named("type", "class_heritage")),
  ...each("public_field_definition field_definition property_signature pair enum_assignment", property),
  ...each("arrow_function function_expression generator_function", closure),
  ...each("enum_declaration internal_module", named("type")),
  interface_declaration: named("type", "extends_type_clause"),
  type_alias_declaration: (node) => {
    const value = field(node, "value");
    return named("type")(node).map((found) => ({ ...found, bases: value?.type === "object_type" ? [] : [value] }));
  },
  enum_body: (node) =>
    node.childrenForFieldName("name").map((name) => ({ kind: "variable", name: name.text, extent: name })),
  accessibility_modifier: ({ parent }) => {
    const name = field(parent, "pattern")?.text;
    return name ? [{ kind: "attribute", name, extent: parent }] : [];
  },
  export_specifier: (node) => {
    const name = field(node, "alias")?.text;
    return name && name !== "default" ? [{ kind: "variable", name }] : [];
  },
  variable_declarator: variable,
  assignment_expression: assignment,
};
