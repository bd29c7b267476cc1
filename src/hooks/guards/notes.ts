import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { realPathOrNull } from "../../system/state-folder.ts";
import type { Guard, Moment } from "../moment.ts";
import { failedAttempts } from "./stalls.ts";
import { listUnder, quote } from "./wording.ts";

/** On the first edit of a file: the specs that govern it, and the lessons of its module. */
export const fileNotes: Guard = async (moment) => {
  const { event, conversation } = moment;
  if (event.tool?.action.kind !== "edit") return [];
  const files = event.tool.action.changes
    .map(({ path }) => absolute(moment, path))
    .filter((file) => conversation.meets(`edit ${file}`));
  if (files.length === 0) return [];
  const specs = await specsOf(moment, files);
  const lessons = (await lessonsOf(moment, files)).filter((lesson) => !conversation.hasMet(lesson));
  if (specs.length + lessons.length === 0 || !(await moment.isOn("file_notes"))) return [];
  return [
    ...listUnder("These specs govern what you just edited:", specs, "signalbox specs show FILE"),
    ...lessonList(
      "Lessons from earlier work on it:",
      lessons.filter((lesson) => conversation.meets(lesson)),
    ),
  ];
};

/** At the start, and again once the conversation has been cut down to a summary: the lessons, and what has failed. */
export const briefing: Guard = async (moment) => {
  const session = moment.conversation.readSession();
  const attempts = failedAttempts("Already tried in this conversation, without success:", session);
  const edited = session.filesEdited().map((path) => absolute(moment, path));
  const lessons = await lessonsOf(moment, edited);
  if (attempts.length + lessons.length === 0 || !(await moment.isOn("briefing"))) return [];
  for (const lesson of lessons) moment.conversation.meets(lesson);
  return [...lessonList("Lessons from earlier work in this project:", lessons), ...attempts];
};

function absolute({ event }: Moment, path: string): string {
  const file = resolve(realPathOrNull(event.cwd) ?? event.cwd, path);
  return realPathOrNull(file) ?? file;
}

function lessonList(heading: string, lessons: string[]): string[] {
  return listUnder(heading, lessons, "signalbox heuristics list");
}

async function specsOf({ root }: Moment, files: string[]): Promise<string[]> {
  if (!existsSync(join(root, ".shadowrepo"))) return [];
  const [{ readShadowRepo }, { readInside }] = await Promise.all([
    import("../../project/shadowrepo/specs.ts"),
    import("../../system/files.ts"),
  ]);
  const found = await readShadowRepo(
    (path) => readInside(root, path),
    (path) => existsSync(join(root, path)),
  );
  return ("specs" in found ? found.specs : [])
    .filter(({ isStale, anchors }) => !isStale && anchors.some(({ file }) => files.includes(join(root, file))))
    .map(({ id, summary }) => `${quote(id)}: ${quote(summary, 300)}`);
}

async function lessonsOf({ event }: Moment, files: string[]): Promise<string[]> {
  const { findProject, projectPath } = await import("../../project/context-index/folder.ts");
  const { root, hasIndex } = await findProject(realPathOrNull(event.cwd) ?? event.cwd);
  const paths = files.flatMap((file) => projectPath(root, file) ?? []);
  if (!hasIndex || (event.tool && paths.length === 0)) return [];
  const [{ lessonsFor }, { readInside }] = await Promise.all([
    import("../../project/lessons.ts"),
    import("../../system/files.ts"),
  ]);
  return (await lessonsFor((path) => readInside(root, path), paths)).map(({ pattern, anti_pattern, tentative }) =>
    [`Do ${quote(pattern, 500)}`, anti_pattern && `avoid ${quote(anti_pattern, 300)}`, tentative && "tentative"]
      .filter(Boolean)
      .join("; "),
  );
}
