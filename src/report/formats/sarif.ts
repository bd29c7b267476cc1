import type { Location, Log, ReportingDescriptor, Result } from "sarif";
import manifest from "../../../package.json" with { type: "json" };
import { digest } from "../../runs/keys.ts";
import { printable } from "../../text/terminal.ts";
import type { Alert, Place, Rule } from "../alert.ts";
import type { Report } from "../report.ts";

const SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json";
/** The version goes up if the same finding would ever get another value. */
const FINGERPRINT = "signalbox/v1";

/** SARIF 2.1.0. Code scanning refuses a result with no location, so an alert with no place is a notification. */
export function render({ command, alerts = [], outcome }: Report): string {
  const located = alerts.filter(hasPlace);
  const rules = [...new Map(located.map(({ rule }) => [rule.id, rule])).values()];
  const fingerprintOf = fingerprinter();
  const results = located.map(
    (alert): Result => ({
      ruleId: alert.rule.id,
      ruleIndex: rules.findIndex(({ id }) => id === alert.rule.id),
      level: alert.level,
      message: messageOf(alert.message),
      locations: [locationOf(alert.place)],
      partialFingerprints: { [FINGERPRINT]: fingerprintOf(alert) },
      properties: alert.properties,
    }),
  );
  const notifications = [
    ...outcome.not_checked.map(({ what, why }) => ({
      level: "error" as const,
      message: messageOf(`Not checked: ${what}: ${why}`),
    })),
    ...alerts.filter((alert) => !hasPlace(alert)).map(({ level, message }) => ({ level, message: messageOf(message) })),
    ...outcome.warnings.map((warning) => ({ level: "warning" as const, message: messageOf(warning) })),
  ];
  const log: Log = {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "signalbox", semanticVersion: manifest.version, rules: rules.map(describeRule) } },
        // The category. Without it, one command's upload would close the alerts of another.
        automationDetails: { id: `signalbox/${command}/` },
        columnKind: "utf16CodeUnits",
        invocations: [{ executionSuccessful: outcome.complete, toolExecutionNotifications: notifications }],
        results,
      },
    ],
  };
  return JSON.stringify(log, null, 2);
}

function hasPlace(alert: Alert): alert is Alert & { place: Place } {
  return alert.place !== null;
}

/** Alerts that are alike, such as one name twice in a doc, are told apart by their order. */
function fingerprinter(): (alert: Alert) => string {
  const seen = new Map<string, number>();
  return ({ rule, identity }) => {
    const hash = digest([rule.id, ...identity]).slice(0, 32);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return `${hash}:${occurrence}`;
  };
}

/** SARIF reads `[text](target)` in a plain message as a link. */
function messageOf(text: string): { text: string } {
  const plain = printable(text);
  return { text: plain.includes("](") ? plain.replace(/[\\[\]]/g, "\\$&") : plain };
}

function describeRule({ id, title, help }: Rule): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: `${title}.` },
    help: { text: help, markdown: help },
  };
}

function locationOf({ file, line, endLine, column }: Place): Location {
  // A lone surrogate, which no URI can spell, becomes a replacement character on the way through UTF-8.
  const uri = Buffer.from(file).toString().split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: "%SRCROOT%" },
      // Code scanning needs a line even for a finding about a whole file.
      region: { startLine: line ?? 1, ...(line && endLine && { endLine }), ...(column && { startColumn: column }) },
    },
  };
}
