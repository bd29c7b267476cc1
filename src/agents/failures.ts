import type { ProcessResult } from "../system/process.ts";
import { withoutSecrets } from "../text/redact.ts";
import { oneLine, truncate } from "../text/terminal.ts";
import type { FailureKind, Reply } from "./agent.ts";

/** A spent quota often comes with status 429, so its wording is tested first. */
const SPENT =
  /insufficient.quota|quota.{0,20}(exceeded|exhausted)|exceeded.{0,20}quota|credit balance|out of credits|(?<!not your )usage limit|hit your.{0,20}limit|payment required/i;
const REFUSED =
  /unauthori[sz]ed|authentication.(error|failed|required)|(invalid|incorrect|missing).{0,5}api.key|not logged in|\/login\b|missing environment variable|model.not.found|self.signed cert|unable to (get|verify).{0,20}(issuer|certificate)|certificate has expired|ENOTFOUND|proxy (authentication|response \(40[37])/i;
const PASSING =
  /rate.limit|temporarily limiting|too many requests|overloaded|temporarily unavailable|service unavailable|high demand|stream disconnected|other side closed|server_error|"api_error"|without a finish reason|connection (error|reset|refused|failed)|unable to connect|cannot connect|ECONNRESET|ETIMEDOUT|EAI_AGAIN/i;
/** The requests of other jobs would not be refused for these. */
const OWN_FAULT =
  /too (long|large|many tokens)|context.(length|window|size|limit)|maximum.{0,20}(length|tokens)|content.{0,12}(filter|polic)|usage polic|flagged|invalid_prompt|tool.use.failed|(call a function|pars\w+ (the )?tool.call)|\bimage\b/i;
const STATUS = /\b(?:status(?: code)?|HTTP|API error)[ :]+([45]\d\d)\b/i;

/** Sorts a failure by its HTTP status where that is known, and by its wording. */
export function classify(message: string, status = Number(STATUS.exec(message)?.[1])): FailureKind {
  if (SPENT.test(message) || [401, 402, 403, 404, 405, 407].includes(status)) return "fatal";
  if ([408, 409, 429].includes(status) || status >= 500) return "transient";
  if (REFUSED.test(message)) return "fatal";
  // Codex passes on the body of a 400 without its status.
  const isBadRequest = [400, 422].includes(status) || message.includes("invalid_request_error");
  if (isBadRequest) return OWN_FAULT.test(message) ? "crashed" : "fatal";
  return PASSING.test(message) ? "transient" : "crashed";
}

export function failure(kind: FailureKind, message: string): Reply["failure"] {
  return { kind, message: truncate(oneLine(withoutSecrets(message.trim())), 400) };
}

/** The failure of a program that did not exit 0, in its own last words. */
export function processFailure(program: string, result: ProcessResult, kind?: FailureKind): Reply["failure"] {
  if (result.status === "unstartable") return failure("fatal", `${program} could not be started: ${result.stderr}`);
  const lines = withoutSecrets(result.stderr).trim().split("\n");
  const lastWords = lines.findLast((line) => /^\W*\w*error\b/i.test(line)) ?? lines.slice(-3).join(" ");
  const ending = result.code === null ? "was killed" : `exited with code ${result.code}`;
  return failure(kind ?? classify(lastWords), `${program} ${ending}${lastWords && `: ${lastWords}`}`);
}
