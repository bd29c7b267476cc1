import type { Alerts } from "./alerts/alert.ts";
import { annotations } from "./alerts/annotations.ts";
import { checkAlerts } from "./alerts/check.ts";
import { recheckAlerts } from "./alerts/recheck.ts";
import { reviewAlerts } from "./alerts/review.ts";
import { sarif } from "./alerts/sarif.ts";
import { scanAlerts } from "./alerts/scan.ts";
import { checkPage } from "./html/check.ts";
import { recheckPage } from "./html/recheck.ts";
import { reviewPage } from "./html/review.ts";
import { scanPage } from "./html/scan.ts";
import { specsPage } from "./html/specs.ts";

/** The formats that a result has beyond text, JSON and Markdown. */
export type Formats<Result> = Partial<Record<"html" | "sarif" | "github", (result: Result) => string>>;

function located<Result>(html: (result: Result) => string, alertsOf: (result: Result) => Alerts): Formats<Result> {
  return { html, sarif: (result) => sarif(alertsOf(result)), github: (result) => annotations(alertsOf(result)) };
}

export const formats = {
  check: located(checkPage, checkAlerts),
  review: located(reviewPage, reviewAlerts),
  scan: located(scanPage, scanAlerts),
  recheck: { ...located(recheckPage, recheckAlerts), sarif: undefined },
  specs: { html: specsPage },
};
