import check from "../../skills/signalbox-check/SKILL.md";
import recheck from "../../skills/signalbox-recheck/SKILL.md";
import recover from "../../skills/signalbox-recover/SKILL.md";
import review from "../../skills/signalbox-review/SKILL.md";
import scan from "../../skills/signalbox-scan/SKILL.md";

/** Where each agent looks for a project's skills. */
export const SKILL_FOLDERS = { claude: ".claude/skills", codex: ".agents/skills" } as const;

export type SkillHost = keyof typeof SKILL_FOLDERS;

export const SKILL_HOSTS = Object.keys(SKILL_FOLDERS) as SkillHost[];

export function skillFiles(hosts: readonly SkillHost[]): { path: string; text: string }[] {
  return hosts.flatMap((host) =>
    Object.entries({ check, recheck, recover, review, scan }).map(([command, text]) => ({
      path: `${SKILL_FOLDERS[host]}/signalbox-${command}/SKILL.md`,
      text,
    })),
  );
}
