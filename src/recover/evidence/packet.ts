import { basename } from "node:path";
import { slugOf } from "../../project/context-index/blocker.ts";
import { CONTEXT_INDEX, listFiles, readText, textOf, withFolderLock } from "../../project/context-index/folder.ts";
import { readInside, writeInside } from "../../system/files.ts";
import { outlineOf } from "../../text/outline.ts";
import { spliceLines } from "../../text/splice.ts";
import { bestOf, likeness, termsOf } from "../terms.ts";
import type { Subject } from "./detect.ts";

const PACKETS = `${CONTEXT_INDEX}/packets`;
const ADDED = "Added by recovery";

export interface Packet {
  /** Where it is, or would be. */
  path: string;
  state: "found" | "reconstructed" | "missing";
  text: string;
  /** What the agent was first given: the text less what recoveries have added. */
  original: string;
}

/** The task's packet or, where there is none, what the plan says it would have held. */
export async function findPacket(subject: Subject): Promise<Packet> {
  const path = await packetPath(subject);
  if (!path) {
    const text = subject.task?.context ?? "";
    return { path: `${PACKETS}/${subject.slug}.md`, state: text ? "reconstructed" : "missing", text, original: text };
  }
  const text = (await readText(subject.root, path)) ?? "";
  const { lines, sections } = outlineOf(text);
  const added = sections.filter(({ title }) => title.startsWith(ADDED));
  const original = lines.filter((_, line) => !added.some(({ start, end }) => line >= start && line < end)).join("\n");
  return { path, state: "found", text, original };
}

/** No rule fixes a task's slug, so the usual ones are tried, and then a name that reads like the title. */
async function packetPath({ root, slug, task, plan }: Subject): Promise<string | undefined> {
  const paths = await listFiles(root, PACKETS, ".md");
  const nameOf = (path: string) => basename(path, ".md");
  const [title, stem] = [slugOf(task?.title ?? ""), basename(plan?.path ?? "", ".plan.md")];
  const numbered = task ? [`${stem}-task-${task.id}`, `task-${task.id}-${title}`, `task-${task.id}`] : [];
  const exact = [slug, title, ...numbered].flatMap((name) => paths.filter((path) => nameOf(path) === name))[0];
  const fit = (path: string) => {
    const fits = (other: string) => likeness(nameOf(path), other);
    const [number] = /(?<=task-)\d\w*/.exec(nameOf(path)) ?? [task?.id];
    const isAnothers = plan?.tasks.some(
      (other) => other !== task && fits(other.title) === 1 && !other.id.startsWith(`${task?.id}`),
    );
    return number === task?.id && !isAnothers && termsOf(nameOf(path)).length > 1 ? fits(task?.title ?? "") : 0;
  };
  return exact ?? bestOf(paths, fit, 1);
}

/** Appends a section, after the task's known context if the packet is new. False when the packet has it already. */
export function addToPacket(subject: Subject, packet: Packet, title: string, body: string): Promise<boolean> {
  const { root, spec, label } = subject;
  return withFolderLock(root, PACKETS, async () => {
    const start = [`# Context Packet: ${label}`, packet.text || (spec ? `- Spec: \`${spec.path}\`` : "")];
    const bytes = (await readInside(root, packet.path)) ?? Buffer.from(`${start.filter(Boolean).join("\n\n")}\n`);
    const text = textOf(packet.path, bytes);
    const section = `## ${ADDED}: ${title}\n\n${belowLevel(2, body)}`;
    if (text.includes(section)) return false;
    const end = text.split("\n").length;
    await writeInside(root, packet.path, spliceLines(bytes, { start: end, end, lines: ["", ...section.split("\n")] }));
    return true;
  });
}

/** The text with its headings pushed down, so that it stays inside the section that it is put in. */
export function belowLevel(level: number, text: string): string {
  const { lines, sections } = outlineOf(text);
  for (const { start, title, level: own } of sections)
    lines[start] = `${"#".repeat(Math.min(6, level + own))} ${title}`;
  return lines.join("\n");
}
