import { expect, test } from "vitest";
import { findExecutable } from "../../src/system/executables.ts";

/** The path of a program that some tests need. Without it they are skipped, except under TEST_EVERYTHING. */
export function optionalProgram(...names) {
  const path = findExecutable(...names)?.path;
  test.runIf(process.env.TEST_EVERYTHING)(`${names[0]} is installed`, () => expect(path).toBeDefined());
  return path;
}

/** What a test that installs from the npm registry adds to its environment. */
export const registryEnvironment = () => ({ NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS || undefined });
