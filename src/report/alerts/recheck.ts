import type { RecheckResult } from "../../recheck/result.ts";
import { type Alert, type Alerts, lines } from "./alert.ts";

const RULE = {
  id: "recheck/ambiguous",
  title: "Issue may no longer be true",
  help: "Update the issue, or close it.",
};

export function recheckAlerts(result: RecheckResult): Alerts {
  const stale = result.results.filter(({ blocking, decision }) => blocking && decision !== "proceed");
  const alerts = stale.map(
    ({ issue_number, title, signals }): Alert => ({
      rule: RULE,
      level: "warning",
      message: lines(
        issue_number === null ? title : `#${issue_number} ${title}`,
        ...signals.map(({ kind, description }) => kind !== "git-drift" && description),
      ),
      place: null,
      identity: [issue_number ?? title],
      properties: { issue_number },
    }),
  );
  return { job: "recheck", alerts, outcome: result };
}
