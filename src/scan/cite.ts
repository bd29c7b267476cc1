import { checkCitation, type Place, pathSpellings } from "../findings/citation.ts";
import { fingerprintOf } from "../findings/fingerprint.ts";
import type { CommitFiles } from "../git/commit-files.ts";
import { digest } from "../runs/keys.ts";
import { mapLimited, unique } from "../system/collections.ts";
import { redactData } from "../text/redact.ts";
import { truncate } from "../text/terminal.ts";
import { type Claim, setAside } from "./finding.ts";
import type { Reported } from "./scanner.ts";
import { secretsInCitation, secretsInFile } from "./secrets.ts";

/** Where a claim that something is absent may have found its requirement, besides the paths that it names. */
const STANDARDS = ["README.md", "AGENTS.md", "CLAUDE.md", "CONTRIBUTING.md"];
const LONGEST_QUOTE = 2000;

const UNJUDGED = {
  stage: "claimed",
  tier: 2,
  verdict: null,
  proof: null,
  probe: null,
  probe_output: null,
  issue_number: null,
  regression_of: null,
  matched_by: null,
  reason: null,
  why: null,
} as const;

/** What a scanner said, with the file's own lines for its quote and with no secret left in it. */
export async function cite(
  reported: Reported,
  source: { area: string; job: string },
  files: CommitFiles,
): Promise<Claim> {
  const written = reported.paths.flatMap((path) => path.split(";")).filter((path) => path.trim());
  const existing = written.flatMap((path) => pathSpellings(path).find((known) => files.entries.has(known)) ?? []);
  const line = Number(/\d+/.exec(String(reported.line))?.[0] ?? 0) || null;
  const place = await findPlace(written, line, reported.quote, files);
  const found = "invented" in place ? null : place;
  const file = found?.file ?? written[0] ?? "";
  const text = found?.line ? ((await files.text(file)) ?? "") : reported.quote;
  const fingerprint = found && (await fingerprintOf(reported.type, found, text));

  const { type, severity, confidence } = reported;
  const located = {
    file,
    line: found ? found.line : line,
    end_line: found?.end_line ?? null,
    paths: unique([file, ...existing]),
  };
  const words = {
    quote: linesOf(text, found),
    claim: reported.description,
    trigger: reported.justification || null,
    fix: reported.suggested_fix,
  };
  const clean = redactData(words, await secretsAround({ type, ...located, ...words }, files));
  const finding: Claim = {
    finding_id: digest(fingerprint ?? [located, clean]).slice(0, 12),
    ...source,
    type,
    severity,
    confidence,
    ...located,
    other_lines: [],
    ...clean,
    quote: truncate(clean.quote, LONGEST_QUOTE),
    fingerprint,
    ...UNJUDGED,
  };
  return "invented" in place ? setAside(finding, "citation", place.invented) : finding;
}

/** The quote may be from any of the paths. A failure is told of the first. */
async function findPlace(
  paths: string[],
  line: number | null,
  quote: string,
  head: CommitFiles,
): Promise<Place | { invented: string }> {
  const places = await Promise.all(paths.map((file) => checkCitation({ file, line, quote }, { head })));
  const [file] = paths;
  const found = places.find((place) => !("invented" in place));
  if (found || file === undefined) return found ?? { invented: "it names no file" };
  const texts = await Promise.all(STANDARDS.map((path) => head.text(path)));
  return checkCitation({ file, line, quote }, { head, requirements: texts.filter((text) => text !== null) });
}

function linesOf(text: string, place: Pick<Place, "line" | "end_line"> | null): string {
  if (!place?.line) return text;
  const lines = text.split("\n").slice(place.line - 1, place.end_line ?? place.line);
  const margin = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(margin)).join("\n");
}

/** Only a security finding may say that a literal is a password, and another finding in its file may quote it too. */
export async function withoutSharedSecrets(findings: Claim[], files: CommitFiles): Promise<Claim[]> {
  const telling = findings.filter(({ type }) => type === "security");
  const told = await mapLimited(telling, 4, async (one) => ({
    file: one.file,
    secrets: await secretsAround(one, files),
  }));
  return findings.map((finding) => {
    const secrets = told.flatMap(({ file, secrets }) => (finding.paths.includes(file) ? secrets : []));
    const { quote, claim, trigger, fix, probe, probe_output, why } = finding;
    const words = { quote, claim, trigger, fix, probe, probe_output, why };
    return secrets.length > 0 ? { ...finding, ...redactData(words, secrets) } : finding;
  });
}

/** The values that nothing said of this finding may repeat. */
export async function secretsAround(
  finding: Pick<Claim, "type" | "file" | "line" | "end_line" | "paths" | "quote" | "claim">,
  files: CommitFiles,
): Promise<string[]> {
  const inFiles = await Promise.all(
    finding.paths.map(async (path) => secretsInFile(path, (await files.text(path)) ?? "")),
  );
  const code = finding.end_line ? linesOf((await files.text(finding.file)) ?? "", finding) : finding.quote;
  return [...inFiles.flat(), ...secretsInFile(finding.file, code), ...secretsInCitation(finding, code)];
}
