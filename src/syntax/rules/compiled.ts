import type { Node } from "web-tree-sitter";
import { childrenOfType, closure, each, type Found, field, named, type Rules, typeName } from "./rule.ts";

function goNames(node: Node): Found[] {
  const values = field(node, "value")?.namedChildren ?? [];
  // A constant with no value counts on from those above it, so they are part of it.
  const extent = node.type === "const_spec" && values.length === 0 ? node.parent : null;
  const names = node.childrenForFieldName("name").filter((name) => name.isNamed);
  return names.map(({ text }, index) => ({ kind: "variable", name: text, value: values[index], extent }));
}

export const go: Rules = {
  ...each("function_declaration method_elem", named("function")),
  ...each("const_spec var_spec field_declaration", goNames),
  ...each("type_spec type_alias", (node) => {
    const type = field(node, "type");
    const members = type?.type === "struct_type" ? type.firstNamedChild : type;
    const embedded = childrenOfType(members, "field_declaration", "type_elem").filter(
      (member) => !field(member, "name"),
    );
    const bases = /^(struct|interface)_type$/.test(type?.type ?? "") ? embedded : [type];
    return named("type")(node).map((found) => ({ ...found, bases }));
  }),
  func_literal: closure,
  method_declaration: (node) => {
    const owner = typeName(field(field(node, "receiver")?.firstNamedChild, "type"));
    return named("function")(node).map((found) => ({ ...found, owner }));
  },
};

export const rust: Rules = {
  ...each("function_item function_signature_item macro_definition", named("function")),
  ...each("struct_item enum_item union_item type_item associated_type", named("type")),
  ...each("const_item static_item field_declaration enum_variant", named("variable")),
  trait_item: named("type", "trait_bounds"),
  mod_item: (node) => (field(node, "body") ? named("type")(node) : []),
  impl_item: (node) => [
    { kind: "extension", name: typeName(field(node, "type")) ?? "", bases: [field(node, "trait")] },
  ],
};

function fieldDeclarator(node: Node): Found[] {
  const declaration = node.parent?.type === "variable_declaration" ? node.parent.parent : node.parent;
  const value = field(node, "value") ?? (node.namedChildCount > 1 ? node.lastNamedChild : null);
  return named("variable")(node).map((found) => ({ ...found, value, extent: declaration }));
}

const TYPES = "class_declaration interface_declaration enum_declaration record_declaration";

export const java: Rules = {
  ...each(
    `${TYPES} annotation_type_declaration`,
    named("type", "superclass", "super_interfaces", "extends_interfaces"),
  ),
  ...each("method_declaration annotation_type_element_declaration", named("function")),
  ...each("constructor_declaration lambda_expression static_initializer", closure),
  enum_constant: named("variable"),
  variable_declarator: fieldDeclarator,
};

export const csharp: Rules = {
  ...each(`${TYPES} struct_declaration delegate_declaration`, named("type", "base_list")),
  ...each("method_declaration local_function_statement", named("function")),
  ...each("property_declaration event_declaration enum_member_declaration", named("variable")),
  ...each("constructor_declaration lambda_expression accessor_declaration", closure),
  variable_declarator: fieldDeclarator,
};

/** C wraps a name in its type: the name of `*(*f)(int)` is at the bottom of the declarators. */
function declared(declarator: Node): Found {
  let kind: Found["kind"] = "variable";
  let inner = declarator;
  while (inner.type.endsWith("declarator")) {
    if (inner.type === "function_declarator") kind = "function";
    const next = field(inner, "declarator") ?? inner.lastNamedChild;
    if (!next) break;
    inner = next;
  }
  const parts = inner.text.replace(/<.*>/s, "").split("::");
  return { kind, name: parts.at(-1) ?? "", owner: parts.at(-2), value: field(declarator, "value") };
}

export const cpp: Rules = {
  ...each("function_definition declaration field_declaration", (node) =>
    node.childrenForFieldName("declarator").map((declarator) => {
      const found = declared(declarator);
      return { ...found, value: found.value ?? field(node, "default_value") };
    }),
  ),
  ...each("class_specifier struct_specifier union_specifier enum_specifier", (node) =>
    field(node, "body") ? named("type", "base_class_clause")(node) : [],
  ),
  ...each("preproc_def enumerator", named("variable")),
  ...each("alias_declaration concept_definition", named("type")),
  preproc_function_def: named("function"),
  lambda_expression: closure,
  type_definition: (node) =>
    node.childrenForFieldName("declarator").map((declarator) => ({ ...declared(declarator), kind: "type" })),
};
