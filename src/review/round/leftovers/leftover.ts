import type { Severity } from "../../finding.ts";

/** A place that still uses what the change took away. */
export interface Leftover {
  file: string;
  /** In order, never none. */
  lines: number[];
  severity: Severity;
  /** The name or the path. */
  name: string;
  /** What the change did, such as `parseConfig was renamed to loadConfig`. */
  fate: string;
  successor: string | null;
}
