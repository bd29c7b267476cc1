import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCES = ["src", "skills", "package.json", "tsdown.config.ts"];

/** The end-to-end tests run the built program, so it is built first unless it is newer than its source. */
export default async function buildProgram() {
  // Type declarations take most of a build, and no test reads them. Those of the last full build are kept.
  if (lastChange("dist/cli.js") <= lastChange(...SOURCES)) await build({ dts: false, clean: false });
  // The same program with one more command, on which runs are tested apart from any real job.
  const demo = "test/runs/demo";
  if (lastChange(`${demo}/dist/cli.js`) <= lastChange(...SOURCES, `${demo}/main.ts`, `${demo}/workflow.ts`)) {
    const { bundling } = await import("../../tsdown.config.ts");
    await build({ ...bundling, config: false, entry: { cli: `${demo}/main.ts` }, outDir: `${demo}/dist`, dts: false });
  }
}

async function build(options) {
  await (await import("tsdown")).build(options);
}

function lastChange(...paths) {
  const times = paths.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const inside = stats?.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [];
    return Math.max(stats?.mtimeMs ?? 0, lastChange(...inside));
  });
  return Math.max(0, ...times);
}
