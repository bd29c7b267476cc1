import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Subject } from "./detect.ts";

export interface StaleName {
  name: string;
  renamedTo: string | null;
  commit: string | null;
  where: string;
}

export async function findStaleNames(_subject: Subject, _notes: OutcomeNotes): Promise<StaleName[]> {
  return [];
}

export function describeStale({ name, renamedTo, commit, where }: StaleName): string {
  const fate = renamedTo ? `is now \`${renamedTo}\`` : "no longer exists";
  return `${where} names \`${name}\`, which ${fate}${commit ? ` (commit ${commit.slice(0, 10)})` : ""}.`;
}

interface Said extends Pick<Subject, "transcript"> {
  problem: string;
  need: string;
  errorOutput: string;
}

/** Whether the agent tripped over this name, and did not just have it in its task. */
export function isRaised({ problem, need, errorOutput, transcript }: Said, { name }: StaleName): boolean {
  const stalls = transcript?.summary.stalls.map(({ summary }) => summary) ?? [];
  const bare = name.replace(/\/$|\(.*/g, "").replace(/^.*\/|\.[a-z]{1,4}$/g, "");
  const words: string[] = [problem, need, errorOutput, ...stalls].join("\n").match(/[\w$-]+/g) ?? [];
  return words.includes(bare.split(".").at(-1) ?? bare);
}
