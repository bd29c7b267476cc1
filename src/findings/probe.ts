import { z } from "zod";
import { roleOf } from "../project/file-roles.ts";
import type { Checkout } from "../runs/checkout.ts";
import { decodeExactly, detectEncoding, encode } from "../text/decode.ts";
import { joinInside } from "../text/paths.ts";
import { squeeze } from "./citation.ts";

export const probeSchema = z.object({
  files: z
    .array(z.object({ path: z.string(), content: z.string() }))
    .describe("New files to add to the checkout, by their paths from its top."),
  command: z.array(z.string()).min(1).describe("The program and its arguments. No shell reads them."),
  expect: z.string().describe("Text that the command prints because of the defect."),
  fix: z
    .array(z.object({ file: z.string(), old: z.string(), new: z.string() }))
    .describe("Edits to product code that make the command pass. Each `old` occurs exactly once in its file."),
  build: z.boolean().default(true).describe("False if the command needs no build of the project first."),
  hang_seconds: z
    .number()
    .min(0.1)
    .max(60)
    .nullable()
    .default(null)
    .describe("Only for a hang: the seconds, up to 60, that the command outlasts. `expect` may then be empty."),
});

/** A command that fails because of a defect, with the edit that makes it pass. */
export type Probe = z.infer<typeof probeSchema>;
export type Edit = Probe["fix"][number];

/** A probe that cannot be run as it is written. */
export class BadProbeError extends Error {}

const normal = (path: string) => joinInside("", path.replaceAll("\\", "/")) ?? path;

/** What makes a probe worthless whatever it prints, or null. `claimedFile` is the one test that its fix may change. */
export function flawOf(probe: Probe, claimedFile: string | null): string | null {
  const expected = squeeze(probe.expect);
  if (!expected && probe.hang_seconds === null) return "`expect` is empty";
  const ownTexts = [probe.command.join(" "), ...probe.files.flatMap(({ path, content }) => [path, content])];
  if (probe.hang_seconds === null && ownTexts.some((text) => squeeze(text).includes(expected))) {
    return "`expect` occurs in the probe's own text, so seeing it proves nothing. Expect a value that the product computes";
  }
  const own = new Set(probe.files.map(({ path }) => normal(path)));
  const isRun = (file: string) => probe.command.some((word) => normal(word) === file);
  const isProbe = (file: string) => own.has(file) || (roleOf(file) === "test" && (file !== claimedFile || isRun(file)));
  const edited = probe.fix.map(({ file }) => normal(file)).find(isProbe);
  return edited ? `\`fix\` changes ${edited}, which is the probe or a test, and not product code` : null;
}

/** With `onlyNew`, a probe that would replace one of the project's files is refused: it could plant the failure itself. */
export async function addProbeFiles(checkout: Checkout, probe: Probe, onlyNew: boolean): Promise<void> {
  for (const { path, content } of probe.files) {
    if (onlyNew && (await checkout.read(path)))
      throw new BadProbeError(`${path} exists, and a probe may only add files`);
    await checkout.write(path, content);
  }
}

/** Keeps each file's encoding and line ends. An empty `old` creates a file. */
export async function applyEdits(checkout: Checkout, edits: readonly Edit[]): Promise<void> {
  for (const edit of edits) {
    const bytes = await checkout.read(edit.file);
    if (!bytes && edit.old === "") {
      await checkout.write(edit.file, edit.new);
      continue;
    }
    const encoding = bytes && detectEncoding(bytes);
    if (!encoding) throw new BadProbeError(`\`fix\` names ${edit.file}, which is not a text file of the project`);
    const text = decodeExactly(bytes, encoding);
    const withEndings = (piece: string) => (text.includes("\r\n") ? piece.replace(/\r?\n/g, "\r\n") : piece);
    const parts = text.split(withEndings(edit.old));
    if (edit.old === "" || parts.length !== 2) {
      throw new BadProbeError(
        `the \`old\` text of \`fix\` occurs ${parts.length - 1} times in ${edit.file}, and not once`,
      );
    }
    await checkout.write(edit.file, encode(parts.join(withEndings(edit.new)), encoding));
  }
}
