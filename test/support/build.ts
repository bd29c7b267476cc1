import { build } from "tsdown";

/** The end-to-end tests run the built program, so it is built from the current source first. */
export default async function buildProgram() {
  // Type declarations take most of a build, and no test reads them. Those of the last full build are kept.
  await build({ dts: false, clean: false });
  // The same program with one more command, on which runs are tested apart from any real job.
  const demo = { entry: { cli: "test/runs/demo/main.ts" }, outDir: "test/runs/demo/dist", dts: false };
  await build({
    ...demo,
    config: false,
    platform: "node",
    fixedExtension: false,
    loader: { ".md": "text" },
    logLevel: "warn",
  });
}
