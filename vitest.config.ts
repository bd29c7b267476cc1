import { defineConfig } from "vitest/config";
import { sourceHash } from "./scripts/source-hash.ts";

export default defineConfig({
  define: sourceHash(),
  plugins: [
    {
      name: "prompts-as-text",
      transform: (text, id) => (id.endsWith(".md") ? `export default ${JSON.stringify(text)};` : null),
    },
  ],
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/setup.ts",
    // Tests mostly wait for the programs that they start, so no core is held back.
    maxWorkers: "100%",
    isolate: false,
    unstubEnvs: true,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
