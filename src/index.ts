export { SignalboxError } from "./system/errors.ts";
export type { Omission, Outcome } from "./system/outcome.ts";
