import { defineConfig, type UserConfig } from "tsdown";
import { bundledLicences } from "./scripts/bundled-licences.ts";
import { sourceHash } from "./scripts/source-hash.ts";

/**
 * Libraries in plain JavaScript are development dependencies, and so are bundled: loading their hundreds of files took
 * half the time of a short command. zod is bundled too, and installed only because our types name it.
 */
export const bundling = {
  platform: "node",
  fixedExtension: false,
  loader: { ".md": "text" },
  deps: {
    onlyBundle: false,
    alwaysBundle: (id, importer) => /^zod\b/.test(id) && !/\.d\.[cm]?ts$/.test(importer ?? ""),
  },
  // Its main file is UMD, whose imports a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: sourceHash(),
  logLevel: "warn",
} satisfies UserConfig;

export default defineConfig({
  ...bundling,
  entry: {
    cli: "src/cli/main.ts",
    index: "src/index.ts",
    action: "src/cli/action/main.ts",
    "parsing-thread": "src/drift/facts/parsing-thread.ts",
  },
  plugins: [bundledLicences("THIRD-PARTY-LICENCES.txt")],
  dts: true,
});
