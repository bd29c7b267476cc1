/** Tools that projects call and docs show. Their flags are theirs, unless the project is that tool. */
export const TOOLS =
  "git|gh|npm|npx|pnpm|yarn|bunx?|deno|node|pipx?|uvx?|poetry|cargo|rustup|go|docker|podman|kubectl|helm|curl|wget|" +
  "tar|rsync|ssh|grep|rg|jq|make|cmake|mvn|gradle|dotnet|brew|apt(?:-get)?|systemctl|aws|gcloud|vercel|tsc|eslint|" +
  "biome|prettier|vitest|jest|pytest|ruff|mypy|ffmpeg|tmux|claude|codex";

export const IS_TOOL = new RegExp(`^(?:${TOOLS})$`);
