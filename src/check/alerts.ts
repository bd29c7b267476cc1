import { SPECS_FILE } from "../project/shadowrepo/specs.ts";
import { type Alert, lines, type Place } from "../report/alert.ts";
import type { CheckResult, DocFinding, SpecDrift } from "./result.ts";

const DOC_TITLES: Record<DocFinding["kind"], string> = {
  key: "A doc names a setting that is gone",
  parameter: "A doc names a parameter that is gone",
  command: "A doc names a subcommand that is gone",
  output: "A doc shows output that the code no longer prints",
  deprecated: "A doc names something that is deprecated",
  dependency: "A doc names a dependency, an extra or a package that is gone",
  requirement: "A doc gives a version that the manifest no longer allows",
  path: "Doc names a file that is gone",
  link: "Doc has a link that no longer leads anywhere",
  symbol: "Doc names a definition that is gone",
  flag: "Doc names a flag that is gone",
  env: "Doc names an environment variable that is gone",
  script: "Doc names a script that is gone",
  prose: "A sentence in a doc is no longer true of the code",
  value: "Doc states a value that has changed",
};
const DOC_HELP =
  "This held when it was written, and the code has changed since. Update the text: `signalbox check --fix` rewrites the renames that are certain.";

const SPEC_TITLES: Record<SpecDrift["drift_type"], string> = {
  content_changed: "The code under a spec has changed",
  anchor_orphaned: "A spec's file was deleted",
  anchor_missing: "A spec's file was renamed",
};
const SPEC_HELP = "Run `signalbox specs update`, or `signalbox specs accept ID` for a spec that still holds.";
const SPEC_LEVELS = { high: "error", medium: "warning", low: "note" } as const;

export function checkAlerts(result: CheckResult): Alert[] {
  return [...(result.specs?.drifts ?? []).map(specAlert), ...result.docs.map(docAlert)];
}

function docAlert({ file, line, column, kind, reference, message, commit, renamed_to }: DocFinding): Alert {
  return {
    rule: { id: `docs/${kind}`, title: DOC_TITLES[kind], help: DOC_HELP },
    level: "warning",
    message,
    place: { file, line, column },
    identity: [file, reference],
    properties: { reference, commit, renamed_to },
  };
}

function specAlert(drift: SpecDrift): Alert {
  const { spec_id, drift_type, severity, summary, judgement } = drift;
  return {
    rule: { id: `specs/${drift_type}`, title: SPEC_TITLES[drift_type], help: SPEC_HELP },
    level: SPEC_LEVELS[severity],
    message: lines(`${spec_id}: ${summary}`, judgement && `Judged ${judgement.verdict}: ${judgement.reason}`),
    place: placeOf(drift),
    identity: [spec_id],
    properties: { spec_id, severity },
  };
}

/** Always a file that exists now, since nothing can be shown on one that is gone. */
function placeOf({ drift_type, changes, judgement }: SpecDrift): Place {
  if (judgement?.evidence?.line) return { file: judgement.evidence.file, line: judgement.evidence.line };
  const change = changes.find(({ line }) => line !== null) ?? changes[0];
  if (!change || drift_type === "anchor_orphaned") return { file: SPECS_FILE };
  return { file: change.current_file, line: change.line };
}
