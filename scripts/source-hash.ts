import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Defines SOURCE_HASH, which keeps apart what different builds have cached. Dependencies are pinned in package.json. */
export function sourceHash(): Record<string, string> {
  const sources = readdirSync("src", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const hash = createHash("sha256");
  for (const file of ["package.json", ...sources.map(({ parentPath, name }) => join(parentPath, name)).sort()]) {
    hash.update(readFileSync(file));
  }
  return { SOURCE_HASH: JSON.stringify(hash.digest("hex")) };
}
