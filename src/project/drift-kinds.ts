/** What a stale reference can be. The config names them too, so they stand below src/drift. */
export const DRIFT_KINDS = [
  "path",
  "link",
  "symbol",
  "flag",
  "env",
  "script",
  "value",
  "key",
  "parameter",
  "command",
  "output",
  "deprecated",
  "dependency",
  "requirement",
] as const;
