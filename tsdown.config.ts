import { defineConfig } from "tsdown";

export default defineConfig({
  entry: { cli: "src/cli/main.ts", index: "src/index.ts" },
  platform: "node",
  fixedExtension: false,
  loader: { ".md": "text" },
  dts: true,
  logLevel: "warn",
});
