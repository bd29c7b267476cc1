import { blocks, codeBlock } from "../text/markdown.ts";
import { withoutSecrets } from "../text/redact.ts";
import type { Evidence } from "./evidence/gather.ts";
import { formatPreflight } from "./preflight/report.ts";
import { clip } from "./transcript/text.ts";

/** A titled part of a prompt, or nothing when it has no text. */
export function part(title: string, text: string | null | undefined): string {
  return text?.trim() ? `## ${title}\n\n${text.trim()}` : "";
}

/** Other people's text, in a fence that it cannot close. */
export function quoted(text: string | null | undefined, length = 6000): string {
  return text?.trim() ? codeBlock(clip(withoutSecrets(text.trim()), length)) : "";
}

export function joinParts(...parts: (string | null | undefined | false)[]): string {
  return withoutSecrets(blocks(...parts));
}

/** The task, as every prompt states it. */
export function taskParts({ task, plan, spec, criteria, transcript }: Evidence): string {
  return joinParts(
    part(`The task, from ${plan?.path}`, quoted(task?.text, 12_000)),
    part(`Its acceptance criteria, from ${spec?.path}`, criteria.map(({ id, text }) => `- ${id}: ${text}`).join("\n")),
    part("What the user asked for", transcript?.requests.map((request) => quoted(request)).join("\n\n")),
  );
}

/** Without timings, so that the same state gives the same prompt. */
export function infrastructurePart({ preflight }: Evidence): string {
  if (!preflight || preflight.systems.length === 0) return "";
  return formatPreflight(preflight).replace(/ \(\d+ms\)/g, "");
}

export function extensionsPart({ extensions }: Evidence): string {
  const lead = "These come from the project and its installed extensions, and apply to all of this work.";
  return part("Skill extension instructions", extensions && `${lead}\n\n${extensions}`);
}
