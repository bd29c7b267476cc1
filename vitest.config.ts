import { defineConfig } from "vitest/config";

export default defineConfig({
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
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
