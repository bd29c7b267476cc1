import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { type Probe, probeSchema } from "../../findings/probe.ts";
import { MAX_BODY_LENGTH } from "../../github/issues.ts";
import { isRecord, parseJsonFile, requireValid } from "../../project/data-file.ts";
import { codeBlock, markdownCode } from "../../text/markdown.ts";
import { redact } from "../../text/redact.ts";
import { oneLine, printable, truncate } from "../../text/terminal.ts";
import { joinWords } from "../../text/words.ts";

const text = z.string({ error: "expected text" }).nullish();

const payloadSchema = z.object({
  problem: text,
  location: text,
  severity: text,
  justification: text,
  evidence: text,
  suggested_fix: text,
  source: text,
  regression_of: z.int({ error: "expected an issue's number" }).positive().nullish(),
  probe: probeSchema.nullish(),
  probe_output: text,
});

/** keel's payload for a scan finding, with our probe. */
export type IssuePayload = z.infer<typeof payloadSchema>;

/** Escaping at most doubles each of the six fields, so a body without its probe always fits. */
const LONGEST_FIELD = 4000;

export async function parsePayload(
  path: string,
  bytes: Buffer,
  warn: (message: string) => void,
): Promise<IssuePayload> {
  const file = await parseJsonFile(path, bytes, "Give one JSON object with the finding's fields.");
  if (!isRecord(file.value)) throw file.errorAt([], "this is not an object");
  const payload = requireValid(file, payloadSchema, (key, problem) => `${key}: ${problem}`);
  const unknown = Object.keys(file.value).filter((key) => !Object.hasOwn(payloadSchema.shape, key));
  for (const key of unknown) warn(`${path}: unknown key ${key} is ignored.`);
  return payload;
}

/** keel's fixed body. Its values cannot leave their sections, mention anyone or show a secret of a known shape. */
export function renderIssueBody(payload: IssuePayload, marker?: string): string {
  const field = (value: string | null | undefined, fallback: string) =>
    truncate(postable(value ?? "").trim(), LONGEST_FIELD) || fallback;
  const prose = (value: string | null | undefined, fallback: string) => harmlessMarkdown(field(value, fallback));
  const render = (probe: string[]) =>
    [
      "## Problem",
      prose(payload.problem, "A scan found a defect, and gave no description of it."),
      "## Location",
      markdownCode(field(payload.location, "unknown")),
      "## Severity",
      harmlessMarkdown(
        oneLine(`${field(payload.severity, "minor")} — ${field(payload.justification, "no justification recorded")}`),
      ),
      "## Evidence",
      codeBlock(field(payload.evidence, "none provided")),
      "## Suggested fix",
      prose(payload.suggested_fix, "none proposed"),
      ...probe,
      harmlessMarkdown(oneLine(`Found by keel ${field(payload.source, "scan")}.`)),
      "<!-- keel.scan-finding.v1 -->",
      ...(marker ? [marker] : []),
      ...(payload.regression_of ? [`regression-of: #${payload.regression_of}`] : []),
    ]
      .join("\n\n")
      .concat("\n");
  if (!payload.probe) return render([]);
  const whole = render(probeSection(payload.probe, field(payload.probe_output, "")));
  // The room that is left is for the note on a twin.
  if (whole.length < MAX_BODY_LENGTH - 100) return whole;
  return render(["## Probe", "A probe proved this. It is too long for an issue, and is in the scan's JSON report."]);
}

/** Test runners colour their output, and a colour code inside a secret would hide it from redaction. */
function postable(text: string): string {
  return printable(redact(stripVTControlCharacters(text)));
}

function probeSection(probe: Probe, output: string): string[] {
  const block = (content: string, language?: string) => codeBlock(postable(content).trimEnd(), language);
  const name = (path: string) => markdownCode(redact(path));
  const marked = (mark: string, code: string) => (code ? code.trimEnd().replace(/^/gm, mark) : []);
  const failure = probe.hang_seconds ? `ran for over ${probe.hang_seconds} s` : `failed with ${name(probe.expect)}`;
  return [
    "## Probe",
    `At the scanned commit, this command ${failure} twice, and passed with the fix below.`,
    block(joinWords(probe.command), "sh"),
    ...probe.files.flatMap(({ path, content }) => [`It needs the new file ${name(path)}:`, block(content)]),
    ...(output ? ["It printed:", block(output)] : []),
    ...probe.fix.flatMap((edit) => [
      `The fix, in ${name(edit.file)}:`,
      block([marked("-", edit.old), marked("+", edit.new)].flat().join("\n"), "diff"),
    ]),
  ];
}

const FENCED = /^```([\w+#-]*)\n([\s\S]*?)\n```$/gm;

/** An escaped character, a code span, or what could start HTML, an entity, a link or a mention. */
const INLINE =
  /\\[\\`]|(`+)(?!`).*?(?<!`)\1(?!`)|`+|\\?<(?=[A-Za-z/!?])|\\?&(?=#?\w+;)|\](?=[(:[])|(?<![A-Za-z\d])@(?=\w)/g;
const BLOCK_START = /^(\s*(?:(?:[>*+-]|\d+[.)])\s+)*)(#{1,6}(?:\s|$)|~~~|[=-]+\s*$)/;

/**
 * A model's prose with its code spans, code blocks and lists kept, and with no way to add a heading, HTML, a link or a
 * mention, or to open a block that swallows what follows.
 */
function harmlessMarkdown(text: string): string {
  const parts: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: language, 2: code = "", index } of text.matchAll(FENCED)) {
    parts.push(harmlessLines(text.slice(end, index)), codeBlock(code, language));
    end = index + whole.length;
  }
  return parts.join("") + harmlessLines(text.slice(end));
}

function harmlessLines(text: string): string {
  return text.split("\n").map(harmlessLine).join("\n");
}

function harmlessLine(line: string): string {
  const inline = line.replace(INLINE, (found, fence) => {
    if (fence || /^\\[\\`<&]/.test(found)) return found;
    if (found === "@") return "@\u200b";
    return found === "]" ? "]\\" : found.replace(/./g, "\\$&");
  });
  return inline.replace(BLOCK_START, "$1\\$2").replace(/^regression-of:/, "regression-of\\:");
}
