import { type Alert, lines } from "../report/alert.ts";
import type { RecheckResult } from "./result.ts";

const RULE = {
  id: "recheck/ambiguous",
  title: "Issue may no longer be true",
  help: "Update the issue, or close it.",
};

export function recheckAlerts(result: RecheckResult): Alert[] {
  const stale = result.results.filter(({ blocking, decision }) => blocking && decision !== "proceed");
  return stale.map(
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
}
