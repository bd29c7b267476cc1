import type { Edit, Probe } from "../findings/probe.ts";
import type { Finding } from "./finding.ts";

/** A probe that failed to prove its finding is stored too, and says nothing about a fix. */
export function provingProbe({ proof, probe }: Finding): Probe | null {
  return proof === "executed" ? probe : null;
}

/** The edits that made the probe pass. Null when storing them took a secret out, since they are then other edits. */
export function provedFix(finding: Finding): Edit[] | null {
  const edits = provingProbe(finding)?.fix ?? [];
  return edits.length > 0 && !JSON.stringify(edits).includes("[redacted]") ? edits : null;
}
