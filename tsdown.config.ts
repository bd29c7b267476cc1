import { defineConfig } from "tsdown";
import { bundledLicences } from "./scripts/bundled-licences.ts";

export default defineConfig({
  entry: { cli: "src/cli/main.ts", index: "src/index.ts", action: "src/cli/action/main.ts" },
  platform: "node",
  fixedExtension: false,
  loader: { ".md": "text" },
  // Octokit and the AI SDK are development dependencies, and so are bundled. Installed, their types and maps take 40 MB.
  deps: { onlyBundle: false },
  plugins: [bundledLicences("THIRD-PARTY-LICENCES.txt")],
  dts: true,
  logLevel: "warn",
});
