import { provedFix, provingProbe } from "../../findings/finding.ts";
import { digest } from "../../runs/keys.ts";
import { blocks, codeBlock, markdownCode, markdownText } from "../../text/markdown.ts";
import { count, oneLine, printable, truncate } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";
import { placeOf, type ReviewFinding } from "../finding.ts";
import type { ReviewResult } from "../result.ts";
import { describeFunnel, describeProof, describeVerdict } from "../wording.ts";
import { type Marked, writeMarker } from "./marker.ts";

/** GitHub takes 65,536 characters. Counted in bytes, a body fits however GitHub counts. */
const LONGEST_BODY = 65_000;
const size = (text: string) => Buffer.byteLength(text);

/** Outside text that keeps its code spans. It mentions nobody, and leaves no cross-reference on an issue. */
export function prose(text: string, length = 1500): string {
  const pieces = oneLine(truncate(text, length)).split(/(?<=^| )`([^`]+)`(?!`)/);
  const plain = (piece: string) => markdownText(piece).replace(/(#|\bGH-|:\/\/|\bwww)(?=[\w.])/gi, "$1\u200b");
  return pieces
    .map((piece, index) => (index % 2 ? markdownCode(piece) : plain(piece)))
    .join("")
    .trim();
}

const code = (text: string) => markdownCode(truncate(text, 300));
const fenced = (text: string, language = "") => codeBlock(printable(truncate(text, 4000)), language);

export function markedOf(finding: ReviewFinding, { round, head_commit }: ReviewResult): Marked {
  const short = (text: string) => truncate(text, 400);
  const { finding_id, file, line, claim, fingerprint: whole } = finding;
  const fingerprint = size(JSON.stringify(whole)) < 2000 ? whole : null;
  const texts = { finding_id: short(finding_id), file: short(file), claim: short(claim) };
  return { ...texts, line, round: round ?? 1, commit: head_commit, fingerprint };
}

/** Adds each part that still fits, whole, so that no code block is left open. */
function whatFits(parts: (string | null | false | undefined)[], room: number): string {
  return parts.reduce<string>(
    (body, part) => (part && size(blocks(body, part)) <= room ? blocks(body, part) : body),
    "",
  );
}

function findingParts(finding: ReviewFinding, suggestion: string[] | null) {
  const { severity, claim, trigger, reason, escalation, probe_result } = finding;
  const probe = provingProbe(finding);
  const signed = (text: string, sign: string) => text.replace(/^/gm, sign);
  const edits = provedFix(finding)?.map(
    (edit) => `--- ${edit.file}\n${signed(edit.old, "-")}\n${signed(edit.new, "+")}`,
  );
  const proof =
    probe &&
    blocks(
      "<details><summary>The probe, which fails here and passes with the fix</summary>",
      ...probe.files.slice(0, 3).flatMap(({ path, content }) => [code(path), fenced(content)]),
      fenced(`$ ${joinWords(probe.command)}\n${probe_result?.output ?? ""}`),
      "</details>",
    );
  return [
    `**${severity}**, ${describeProof(finding)}: ${prose(claim)}`,
    escalation && `**Escalated:** ${prose(escalation)}`,
    trigger && `**Trigger:** ${prose(trigger)}`,
    finding.disposition === "unverified" && reason && `**Not verified:** ${prose(reason)}`,
    `**Fix:** ${prose(finding.fix)}`,
    suggestion ? codeBlock(`${suggestion.join("\n")}\n`, "suggestion") : edits && fenced(edits.join("\n"), "diff"),
    proof,
  ];
}

export function commentBody(finding: ReviewFinding, marked: Marked, suggestion: string[] | null): string {
  const marker = writeMarker({ key: "", findings: [marked] });
  const footer = `<sub>${code(finding.finding_id)}. If this is wrong, reply \`reject: REASON\`.</sub>`;
  return blocks(marker, whatFits(findingParts(finding, suggestion), LONGEST_BODY - size(marker + footer) - 4), footer);
}

/** The same for two rounds that would say the same of one commit. */
export function summaryKey(result: ReviewResult): string {
  const { head_commit, complete, recommendation, approved } = result;
  return digest([head_commit, complete, recommendation, approved]).slice(0, 16);
}

export interface Entry {
  finding: ReviewFinding;
  marked: Marked;
}

/** `inFull` are the findings that have no inline comment. Those that do not fit are counted, and come back as `leftOut`. */
export function summaryBody(
  result: ReviewResult,
  inFull: Entry[],
  repeats: Entry[],
): { body: string; leftOut: Entry[] } {
  const list = (title: string, rows: string[]) => {
    const more = rows.length > 20 ? [`and ${rows.length - 20} more`] : [];
    return rows.length > 0 && `**${title}**\n\n${[...rows.slice(0, 20), ...more].map((row) => `- ${row}`).join("\n")}`;
  };
  const brief = ({ finding }: Entry) =>
    `${code(finding.finding_id)} at ${code(placeOf(finding))}: ${prose(finding.claim, 200)}`;
  const opening = [
    `## signalbox review of ${result.head_commit.slice(0, 7)}`,
    prose(describeVerdict(result)),
    list(
      "Escalations",
      result.escalations.map((one) => `${code(one.finding_id)}: ${prose(one.why, 300)}`),
    ),
    list(
      "Not checked",
      result.not_checked.map(({ what, why }) => prose(`${what}: ${why}`, 300)),
    ),
    `Build ${prose(result.build_test.build, 200)}. Tests ${prose(result.build_test.tests, 200)}.`,
    list("Posted before, and still open", repeats.map(brief)),
  ];
  const top = whatFits(opening, LONGEST_BODY / 2);
  const compose = (shown: Entry[]) => {
    const sections = shown.map(({ finding }) => {
      const age = finding.origin === "preexisting" ? ", there before this change" : "";
      const heading = `### ${code(finding.finding_id)} at ${code(placeOf(finding))}${age}`;
      return whatFits([heading, ...findingParts(finding, null)], LONGEST_BODY / 4);
    });
    const more = inFull.length - shown.length;
    return blocks(
      writeMarker({ key: summaryKey(result), findings: shown.map(({ marked }) => marked) }),
      top,
      ...sections,
      more > 0 && `**${count(more, "more finding")} did not fit here.** See the round's \`review.md\`.`,
      `<sub>${describeFunnel(result)}.${shown.length > 0 ? " If a finding above is wrong, comment `reject ID: REASON`." : ""}</sub>`,
    );
  };
  let shown = 0;
  while (shown < inFull.length && size(compose(inFull.slice(0, shown + 1))) <= LONGEST_BODY) shown++;
  return { body: compose(inFull.slice(0, shown)), leftOut: inFull.slice(shown) };
}
