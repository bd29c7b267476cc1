import { existsSync } from "node:fs";
import { createRequire } from "node:module";

const FOLDER = new URL("../../github-api/", import.meta.url);
const load = createRequire(FOLDER);

/** After `npm ci --prefix test/github-api`. */
export const hasApiDescription = existsSync(new URL("node_modules", FOLDER));

let api;

function loadApi() {
  const { paths, components } = load("./node_modules/@octokit/openapi/generated/api.github.com.json");
  return { paths, components, ajv: new (load("ajv"))({ strict: false, validateFormats: false }) };
}

/** How a request departs from GitHub's OpenAPI description. A field that is not described counts too. */
export function departuresFromApi({ method, path, body }) {
  if (!hasApiDescription) return [];
  api ??= loadApi();
  const { pathname, searchParams } = new URL(path, "http://localhost");
  const route = Object.keys(api.paths).find((one) =>
    new RegExp(`^${one.replace(/\{.*?\}/g, "[^/]+")}$`).test(pathname),
  );
  const operation = api.paths[route]?.[method.toLowerCase()];
  if (!operation) return [`${method} ${pathname} is no operation`];
  const names = (operation.parameters ?? []).map(
    (one) => one.name ?? api.components.parameters[one.$ref.split("/").at(-1)].name,
  );
  const problems = [...searchParams.keys()]
    .filter((name) => !names.includes(name))
    .map((name) => `no parameter ${name}`);
  const schema = operation.requestBody?.content["application/json"].schema;
  if (schema && !api.ajv.validate(closed(schema), body)) problems.push(api.ajv.errorsText());
  return problems.map((problem) => `${method} ${pathname}: ${problem}`);
}

function closed(schema) {
  const close = (_, value) =>
    value?.type === "object" && value.properties ? { ...value, additionalProperties: false } : value;
  return JSON.parse(JSON.stringify(schema), close);
}
