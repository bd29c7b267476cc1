const SOURCE = /\.(?:tsx?|jsx?|[mc]js|py|rb|go|rs|java|kt|swift|vue|svelte|astro|c|cpp|h|hpp|cs)$/;
const SKIPPED = /\.(?:test|spec|min)\.[^/]*$|\.d\.ts$|(?:^|\/)(?:__tests__|fixtures?|mocks?)\/|^\.shadowrepo\//;
const DOCUMENT_FOLDER = /^(?:docs|\.github)\//;
const USUALLY_IGNORED =
  /(?:^|\/)(?:node_modules|dist|build|out|\.next|coverage|\.turbo|\.cache|__pycache__|\.venv|vendor|target)\//;

/** ShadowRepo leaves larger files uncovered. */
export const MAX_SOURCE_BYTES = 100 * 1024;

/** Whether ShadowRepo expects a spec to cover the file. */
export function needsCoverage(path: string, hasGitignore: boolean): boolean {
  if (!SOURCE.test(path) || SKIPPED.test(path) || DOCUMENT_FOLDER.test(path) || path === "setup.py") return false;
  return hasGitignore || !USUALLY_IGNORED.test(path);
}
