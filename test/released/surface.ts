import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import ts from "typescript";
import { signalbox } from "../support/cli.ts";

/** Every name that a module exports, types included. */
export function exportedNames(file) {
  const program = ts.createProgram([file], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  return checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map(({ name }) => name);
}

/** The flags in a command's help. One that takes a value ends in `=`, and one that takes several in `=...`. */
function flagsIn(help) {
  return [...help.matchAll(/^ {2}(?:(-\w), )?(--?[\w-]+)( [<[]\S+)?/gm)].flatMap(([, short, long, value]) => {
    const takes = value ? (value.includes("...") ? "=..." : "=") : "";
    return [short, long].filter(Boolean).map((flag) => flag + takes);
  });
}

/** The flags of each command. An unknown command prints its parent's help, so the usage line has to name it. */
export async function flagsByCommand(commands, options = {}) {
  const entries = await pLimit(2).map(commands, async (command) => {
    const { stdout } = await signalbox(".", [...command.split(" ").slice(1), "--help"], options);
    return [command, new RegExp(`^Usage: ${command}(?![\\w-])`, "m").test(stdout) ? flagsIn(stdout) : []];
  });
  return Object.fromEntries(entries);
}

/** Each property of a JSON Schema as a path such as `docs[].file`, however references and unions lay it out. */
export function fieldsOf(schema, load = (_file) => schema) {
  const fields = new Set();
  const visit = (node, path, root, above) => {
    if (typeof node !== "object" || node === null || above.includes(node)) return;
    const into = (child, childPath = path, childRoot = root) => visit(child, childPath, childRoot, [...above, node]);
    if (node.$ref) {
      const [file, pointer = ""] = node.$ref.split("#");
      const target = file ? load(file) : root;
      const keys = pointer.split("/").slice(1);
      into(
        keys.reduce((parent, key) => parent[decodeURIComponent(key)], target),
        path,
        target,
      );
    }
    for (const branch of [node.anyOf, node.oneOf, node.allOf, node.then, node.else].flat()) into(branch);
    for (const item of [node.items, node.prefixItems].flat()) into(item, `${path}[]`);
    into(node.additionalProperties, `${path}.*`);
    for (const [name, child] of Object.entries(node.properties ?? {})) {
      const field = path ? `${path}.${name}` : name;
      fields.add(field);
      into(child, field);
    }
  };
  visit(schema, "", schema, []);
  return [...fields];
}

export function fieldsBySchema(folder) {
  const read = (file) => JSON.parse(readFileSync(join(folder, file), "utf8"));
  const schemas = Object.fromEntries(
    readdirSync(folder)
      .filter((file) => file.endsWith(".json"))
      .map((file) => [file, read(file)]),
  );
  return Object.fromEntries(
    Object.entries(schemas).map(([file, schema]) => [
      file,
      fieldsOf(schema, (other) => schemas[other.split("/").at(-1)]),
    ]),
  );
}

export function argumentsByTool(tools) {
  return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, fieldsOf(inputSchema)]));
}
