import { fileURLToPath } from "node:url";
import ts from "typescript";

type Schema = Record<string, unknown>;

const RESULTS_FILE = fileURLToPath(new URL("../src/cli/results.ts", import.meta.url));
const { TypeFlags } = ts;

/**
 * A JSON Schema for each member of `Results`, by its name. It asks the compiler for the finished types, since the
 * generators that read declarations cannot follow one that Zod infers.
 */
export function resultSchemas(): Record<string, Schema> {
  const program = createProgram();
  const checker = program.getTypeChecker();
  const results = program.getSourceFile(RESULTS_FILE)?.statements.find(ts.isInterfaceDeclaration);
  if (!results) throw new Error(`${RESULTS_FILE} declares no interface.`);
  const commentOf = (symbol: ts.Symbol) =>
    ts.displayPartsToString(symbol.getDocumentationComment(checker)).replaceAll("\n", " ");

  function schemaOf(type: ts.Type): Schema {
    if (type.flags & TypeFlags.Unknown) return {};
    if (type.flags & TypeFlags.Null) return { type: "null" };
    if (type.flags & TypeFlags.StringLike && !type.isStringLiteral()) return { type: "string" };
    if (type.flags & TypeFlags.Number) return { type: "number" };
    if (type.flags & TypeFlags.BooleanLiteral) return { enum: [type === checker.getTrueType()] };
    if (type.isLiteral()) return { enum: [type.value] };
    if (type.isUnion()) return unionOf(type.types.filter(({ flags }) => !(flags & TypeFlags.Undefined)).map(schemaOf));
    if (checker.isArrayType(type) || checker.isTupleType(type)) {
      const items = checker.getTypeArguments(type as ts.TypeReference).map(schemaOf);
      const size = checker.isTupleType(type) && { minItems: items.length, maxItems: items.length };
      return { type: "array", items: unionOf(items), ...size };
    }
    const isData = type.flags & (TypeFlags.Object | TypeFlags.Intersection) && type.getCallSignatures().length === 0;
    if (!isData) throw new Error(`A result holds the type ${checker.typeToString(type)}, which is not JSON.`);
    return objectOf(type);
  }

  function objectOf(type: ts.Type): Schema {
    // By name, since the compiler's own order depends on what it happened to check first.
    const members = type
      .getProperties()
      .filter((member) => !(checker.getTypeOfSymbol(member).flags & TypeFlags.Undefined))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const described = (member: ts.Symbol) => ({
      ...(commentOf(member) && { description: commentOf(member) }),
      ...schemaOf(checker.getTypeOfSymbol(member)),
    });
    const mayBeAbsent = (member: ts.Symbol) => {
      const own = checker.getTypeOfSymbol(member);
      return (
        member.flags & ts.SymbolFlags.Optional ||
        (own.isUnion() && own.types.some(({ flags }) => flags & TypeFlags.Undefined))
      );
    };
    const others = type.getStringIndexType();
    return {
      type: "object",
      ...(members.length > 0 && {
        properties: Object.fromEntries(members.map((member) => [member.name, described(member)])),
        required: members.filter((member) => !mayBeAbsent(member)).map(({ name }) => name),
      }),
      ...(others && { additionalProperties: schemaOf(others) }),
    };
  }

  const members = checker.getTypeAtLocation(results).getProperties();
  return Object.fromEntries(
    members.map((member) => [member.name, { title: commentOf(member), ...schemaOf(checker.getTypeOfSymbol(member)) }]),
  );
}

/** No result holds a type of any package but Zod, and reading the others would take most of the time. */
function createProgram(): ts.Program {
  const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: [] };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (imports, from) =>
    imports.map(({ text }) =>
      text === "zod" || text.startsWith(".")
        ? ts.resolveModuleName(text, from, options, host)
        : { resolvedModule: undefined },
    );
  return ts.createProgram([RESULTS_FILE], options, host);
}

/** Literals become one `enum`, and a null joins the type beside it. */
function unionOf(schemas: Schema[]): Schema {
  const byText = (a: unknown, b: unknown) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1);
  const literals = schemas.flatMap((schema) => (schema.enum as unknown[]) ?? []).sort(byText);
  const merged = literals.join() === "false,true" ? { type: "boolean" } : { enum: literals };
  const rest = schemas.filter((schema) => !schema.enum && schema.type !== "null");
  const distinct = new Map(
    [...(literals.length > 0 ? [merged] : []), ...rest].map((schema) => [JSON.stringify(schema), schema as Schema]),
  );
  const [only, ...others] = [...distinct.values()].sort(byText);
  const nullable = schemas.some(({ type }) => type === "null");
  if (!only) return { type: "null" };
  if (others.length > 0) return { anyOf: [only, ...others, ...(nullable ? [{ type: "null" }] : [])] };
  if (!nullable) return only;
  return only.enum ? { enum: [...literals, null] } : { ...only, type: [only.type, "null"] };
}
