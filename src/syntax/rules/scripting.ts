import { childrenOfType, closure, each, type Found, field, named, type Rules, typeName } from "./rule.ts";

export const python: Rules = {
  function_definition: named("function"),
  class_definition: named("type", "argument_list"),
  type_alias_statement: (node) => [{ kind: "type", name: typeName(field(node, "left")) ?? "" }],
  assignment: (node) => {
    const left = field(node, "left");
    if (left?.type === "identifier") return [{ kind: "variable", name: left.text, value: field(node, "right") }];
    if (field(left, "object")?.text === "self")
      return [{ kind: "attribute", name: field(left, "attribute")?.text ?? "" }];
    const targets = left?.type.endsWith("pattern") || left?.type === "pattern_list" ? left : null;
    return childrenOfType(targets, "identifier").map(({ text }) => ({ kind: "variable", name: text }));
  },
};

const RUBY_ACCESSORS = /^(?:attr_(?:reader|writer|accessor)|alias_method|define_method|scope)$/;

export const ruby: Rules = {
  ...each("method singleton_method alias", (node) =>
    named("function")(node).map((found) => ({ ...found, name: found.name.replace(/^:|[?!=]$/g, "") })),
  ),
  ...each("class module", (node) => {
    const mixins = childrenOfType(field(node, "body"), "call").filter(({ text }) =>
      /^(include|extend|prepend)\b/.test(text),
    );
    return [{ kind: "type", name: typeName(field(node, "name")) ?? "", bases: [field(node, "superclass"), ...mixins] }];
  }),
  assignment: (node) => {
    const left = field(node, "left");
    return left?.type === "constant" ? [{ kind: "variable", name: left.text, value: field(node, "right") }] : [];
  },
  call: (node) => {
    if (!RUBY_ACCESSORS.test(field(node, "method")?.text ?? "")) return [];
    const symbols = childrenOfType(field(node, "arguments"), "simple_symbol");
    return symbols.map(({ text }): Found => ({ kind: "attribute", name: text.slice(1) }));
  },
};

export const php: Rules = {
  ...each("function_definition method_declaration", named("function")),
  ...each("class_declaration interface_declaration trait_declaration enum_declaration", (node) =>
    named(
      "type",
      "base_clause",
      "class_interface_clause",
    )(node).map((found) => ({
      ...found,
      bases: [...(found.bases ?? []), ...childrenOfType(field(node, "body"), "use_declaration")],
    })),
  ),
  ...each("anonymous_function arrow_function", closure),
  ...each("property_element property_promotion_parameter", (node) => [
    { kind: "attribute", name: field(node, "name")?.text.slice(1) ?? "", value: field(node, "default_value") },
  ]),
  enum_case: named("variable"),
  const_element: (node) => [{ kind: "variable", name: node.firstNamedChild?.text ?? "", value: node.lastNamedChild }],
  function_call_expression: (node) => {
    if (field(node, "function")?.text !== "define") return [];
    const [name, value] = field(node, "arguments")?.namedChildren ?? [];
    return [{ kind: "variable", name: name?.text.slice(1, -1) ?? "", value }];
  },
};

export const bash: Rules = {
  function_definition: named("function"),
  // `NAME=value command` sets the name for that command alone.
  variable_assignment: (node) => (node.parent?.type === "command" ? [] : named("variable")(node)),
};
