import { build } from "tsdown";

/** The end-to-end tests run the built program, so it is built from the current source first. */
export default async function buildProgram() {
  await build({});
}
