import { writeFileSync } from "node:fs";
import { register } from "node:module";

register("./markdown-loader.mjs", import.meta.url);
const { publishedSchemas } = await import("./published-schemas.ts");

for (const [name, text] of Object.entries(await publishedSchemas())) {
  writeFileSync(new URL(`../schemas/${name}`, import.meta.url), text);
}
