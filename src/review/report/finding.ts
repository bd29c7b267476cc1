import { probeShown } from "../../report/findings.ts";
import {
  badge,
  type Content,
  code,
  commitId,
  details,
  edit,
  excerpt,
  facts,
  inMarkdown,
  inTerminal,
  offPage,
  offTerminal,
  onPage,
  output,
  place,
  prose,
  soft,
  stack,
  type Tone,
  tags,
} from "../../report/report.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";
import { isAtLeast, placeOf, type ReviewFinding, type Severity, stands } from "../finding.ts";
import { describeProof } from "../wording.ts";

const TONES: Record<Severity, Tone> = { BLOCKER: "red", MAJOR: "red", MINOR: "amber", NIT: "grey", INFO: "grey" };
const SHOWN_OUTPUT_LINES = 6;

/** It stands, and is proved, grave or in the way of a clean round. A report folds the rest. */
export function isLeading(finding: ReviewFinding, failOn: Severity): boolean {
  const { severity, proof, history } = finding;
  const isGrave = isAtLeast(severity, "MAJOR") || isAtLeast(severity, failOn);
  return stands(finding) && (isGrave || proof === "executed" || history === "returned");
}

/** `isOpen` says how a page shows it at first. */
export function findingShown(finding: ReviewFinding, isOpen = false): Content {
  const { finding_id: id, claim, trigger, reason, proof, probe, probe_result, introduced_in: introduced } = finding;
  const isProved = proof === "executed";
  const about = facts({
    "Look first": onPage(prose(finding.escalation)),
    Trigger: prose(trigger),
    Verdict: isProved ? inMarkdown(reason) : offPage(reason),
    [proof ? "Why it holds" : "Why unverified"]: onPage(prose(reason ?? finding.evidence)),
    Fix: offTerminal(prose(finding.fix)),
    "Lasting check": onPage(prose(finding.permanent_check)),
    Introduced:
      introduced && offTerminal(commitId(introduced.commit), introduced.branch && [" on ", code(introduced.branch)]),
    "Also raised as": offTerminal(finding.merged_from.join(", ")),
  });
  const body = stack(
    offTerminal(citedCode(finding)),
    about,
    isProved && inTerminal(output(lastLines(probe_result?.output, probe?.expect))),
    inTerminal(facts({ Fix: finding.fix })),
    probeOf(finding),
  );
  return details([onPage(prose(claim)), offPage(claim)], body, {
    look: "finding",
    label: labelOf(finding),
    id,
    isOpen,
  });
}

function labelOf(finding: ReviewFinding): Content {
  const { finding_id, severity, proof, route, history, introduced_in } = finding;
  const where = place(placeOf(finding));
  const notes = [
    describeProof(finding),
    history !== "new" && history,
    route,
    introduced_in?.branch && `from ${introduced_in.branch}`,
  ];
  const badges = tags(
    badge(severity.toLowerCase(), TONES[severity]),
    badge(describeProof(finding), proof === "executed" ? "blue" : "grey"),
    !stands(finding) && badge("there before this change"),
    history === "carried" && badge("from an earlier round"),
    history === "returned" && badge("came back after a fix", "red"),
    finding.fix_applied && badge("fix applied", "green"),
    where,
    soft(finding_id, route && ` · ${route === "human" ? "needs a person" : route}`),
  );
  return [
    inTerminal(
      tags(
        badge(finding_id, isAtLeast(severity, "MAJOR") ? "red" : "amber"),
        where,
        soft(`(${notes.filter(Boolean).join(", ")})`),
      ),
    ),
    inMarkdown(finding_id, " at ", where),
    onPage(badges),
  ];
}

function citedCode({ file, side, line, end_line, excerpt: around, quote }: ReviewFinding): Content {
  if (side === "requirement")
    return excerpt({ caption: "The requirement", file: ".txt", text: quote, firstLine: null });
  return excerpt({
    caption: side === "base" ? `${file}, before this change` : file,
    file,
    text: around?.text ?? quote,
    firstLine: around?.first_line ?? line,
    cited: line === null ? null : [line, end_line ?? line],
  });
}

function probeOf({ probe, probe_result: result, proof }: ReviewFinding): Content {
  if (!probe || !result) return null;
  if (proof !== "executed")
    return onPage(probeShown(probe, [output(result.output, `Proves nothing: ${result.why}`, "amber")]));
  const failure = output(result.output, "✕ Fails as it is", "red");
  return [
    onPage(probeShown(probe, [failure, output(result.fixed_output, "✓ Passes with the fix", "green")], probe.fix)),
    inMarkdown(
      stack([code(joinWords(probe.command)), " fails:"], failure, "It passes with this fix:", ...probe.fix.map(edit)),
    ),
  ];
}

/** The lines that lead up to `wanted`, or else the last ones. */
export function lastLines(printed: string | null | undefined, wanted?: string): string {
  const lines = (printed ?? "").split("\n").filter((line) => line.trim());
  const found = wanted ? lines.findIndex((line) => line.includes(wanted)) : -1;
  const shown = lines.slice(0, found < 0 ? undefined : found + 1).slice(-SHOWN_OUTPUT_LINES);
  return shown.map((line) => truncate(oneLine(line), 200)).join("\n");
}
