import { readFileSync } from "node:fs";

/** Node's hook for importing a Markdown file as its text, which the build does for prompts. */
export function load(url, context, next) {
  if (!url.endsWith(".md")) return next(url, context);
  const text = readFileSync(new URL(url), "utf8");
  return { format: "module", source: `export default ${JSON.stringify(text)}`, shortCircuit: true };
}
