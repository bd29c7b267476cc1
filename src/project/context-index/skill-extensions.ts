import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, messageOf, SignalboxError } from "../../system/errors.ts";
import { assertInside, CONTEXT_INDEX, findProject, readText } from "./folder.ts";

const FOLDER = `${CONTEXT_INDEX}/skill-extensions`;

/**
 * A skill's standing instructions: those of each installed extension, then the project's own. Null when there are none.
 * Each error starts with a code that scripts match on.
 */
export async function loadSkillExtensions(cwd: string, skill: string): Promise<string | null> {
  if (!skill) throw new SignalboxError("MISSING_SKILL_ARG: name the skill with --skill.");
  if (!/^[\w-]+$/.test(skill)) {
    throw new SignalboxError("INVALID_SKILL_NAME: a skill's name has only letters, digits, _ and -.");
  }
  const { root, hasIndex } = await findProject(cwd);
  if (!hasIndex) throw new SignalboxError(`NO_CONTEXT_INDEX: there is no ${CONTEXT_INDEX}/ in ${root}.`);
  const folder = join(root, FOLDER);
  try {
    await assertInside(root, FOLDER);
    const extensions = (await readdir(folder)).filter((name) => name.startsWith("_")).sort();
    const paths = [...extensions.map((name) => `${name}/${skill}.md`), `${skill}.md`];
    const texts = await Promise.all(paths.map((path) => readText(folder, path)));
    return texts.filter(Boolean).join("\n\n") || null;
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) return null;
    throw new SignalboxError(`READ_ERROR: ${messageOf(cause)}`, { cause });
  }
}
