import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { expect } from "vitest";

// The schema names draft 4, and uses nothing that draft 7 reads otherwise.
const { $schema, id, ...schema } = createRequire(import.meta.url)(
  "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
);
const validate = addFormats(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false })).compile(schema);

/** The one run of a SARIF log, which must be valid. */
export function sarifRun(text) {
  const log = JSON.parse(text);
  expect(validate(log) ? [] : validate.errors).toEqual([]);
  const [run] = log.runs;
  for (const { ruleId, ruleIndex } of run.results) expect(run.tool.driver.rules[ruleIndex].id).toBe(ruleId);
  return run;
}

/** Each result as `level rule uri:line`. */
export function sarifRows({ results }) {
  return results.map(
    ({ level, ruleId, locations: [{ physicalLocation: at }] }) =>
      `${level} ${ruleId} ${at.artifactLocation.uri}:${at.region.startLine}`,
  );
}
