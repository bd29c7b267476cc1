import { type Finding, isAtLeast, placeOf, type Severity, stands } from "../../review/finding.ts";
import { describeProof } from "../../review/wording.ts";
import { codeListing, outputListing, probeListings } from "./listing.ts";
import { type Content, code, html, type Markup, prose } from "./markup.ts";
import { badge, commitId, facts, place, type Tone } from "./pieces.ts";

const TONES: Record<Severity, Tone> = { BLOCKER: "red", MAJOR: "red", MINOR: "amber", NIT: "grey", INFO: "grey" };
const ROUTES = { human: "needs a person", "auto-fix": "auto-fix", "runner-fix": "runner-fix" };

export function severityBadge({ severity }: Pick<Finding, "severity">): Markup {
  return badge(severity.toLowerCase(), TONES[severity]);
}

/** Open at first when it counts against the change and is more than a nit. */
export function findingCard(finding: Finding): Markup {
  const { finding_id, claim, proof, route, history, introduced_in: introduced } = finding;
  const tags = [
    severityBadge(finding),
    badge(describeProof(finding), proof === "executed" ? "blue" : "grey"),
    !stands(finding) && badge("there before this change"),
    history === "carried" && badge("from an earlier round"),
    history === "returned" && badge("came back after a fix", "red"),
    finding.fix_applied && badge("fix applied", "green"),
    place(placeOf(finding)),
    html`<small>${finding_id}${route && ` · ${ROUTES[route]}`}</small>`,
  ];
  const more = facts({
    "Look first": prose(finding.escalation ?? ""),
    Trigger: prose(finding.trigger ?? ""),
    [proof ? "Why it holds" : "Why unverified"]: prose(finding.reason ?? finding.evidence),
    Fix: prose(finding.fix),
    "Lasting check": prose(finding.permanent_check ?? ""),
    Introduced: introduced && [commitId(introduced.commit), introduced.branch && [" on ", code(introduced.branch)]],
    "Also raised as": finding.merged_from.join(", "),
  });
  const isOpen = stands(finding) && isAtLeast(finding.severity, "MINOR");
  return html`<details class="card finding" id="${finding_id}"${isOpen && html` open`}>
<summary><h3>${prose(claim)}</h3><span class="tags">${tags}</span></summary>
<div class="stack">${citedCode(finding)}${more}${probeOf(finding)}</div>
</details>`;
}

function citedCode({ file, side, line, end_line, excerpt, quote }: Finding): Markup {
  if (side === "requirement") return codeListing("The requirement", { file: ".txt", text: quote, firstLine: null });
  return codeListing(side === "base" ? `${file}, before this change` : file, {
    file,
    text: excerpt?.text ?? quote,
    firstLine: excerpt?.first_line ?? line,
    cited: line === null ? null : [line, end_line ?? line],
  });
}

function probeOf({ probe, probe_result: result, proof }: Finding): Content {
  if (!probe || !result) return null;
  if (proof !== "executed") {
    return probeListings(probe, [outputListing(`Proves nothing: ${result.why}`, result.output, "amber")]);
  }
  const outputs = [
    outputListing("✕ Fails as it is", result.output, "red"),
    outputListing("✓ Passes with the fix", result.fixed_output, "green"),
  ];
  return probeListings(probe, outputs, probe.fix);
}
