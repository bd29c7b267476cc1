/** Tools that projects call and docs show. Their flags are theirs, unless the project is that tool. */
export const TOOLS =
  "git|gh|npm|npx|pnpm|yarn|bunx?|deno|node|pipx?|uvx?|poetry|cargo|rustup|go|docker|podman|kubectl|helm|curl|wget|" +
  "tar|rsync|ssh|grep|rg|jq|make|cmake|mvn|gradle|dotnet|brew|apt(?:-get)?|systemctl|aws|gcloud|vercel|tsc|eslint|" +
  "biome|prettier|vitest|jest|pytest|ruff|mypy|ffmpeg|tmux|claude|codex";

export const IS_TOOL = new RegExp(`^(?:${TOOLS})$`);

const RUNS_TOOL = new RegExp(String.raw`\b(?!make|go)(${TOOLS})(?: [\w-]+){0,3} $`);

/** The tool that a flag at `offset` goes to, in a sentence such as "use git push --force". */
export function toolBefore(sentence: string, offset: number): string | null {
  return RUNS_TOOL.exec(sentence.slice(Math.max(0, offset - 60), offset))?.[1] ?? null;
}
