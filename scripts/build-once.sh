#!/usr/bin/env bash
# Builds this copy of signalbox unless it is built. The action and the pre-commit hook each get a copy of the source.
set -euo pipefail
cd "$(dirname "$0")/.."
[[ -f dist/cli.js ]] && exit 0

if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(Number(a * 100 + b < 2019))'; then
  echo "Error: signalbox needs Node 20.19 or later on PATH." >&2
  exit 1
fi

echo "Building signalbox. This happens once." >&2
quietly=(--ignore-scripts --no-audit --no-fund --loglevel=error)
{
  npm ci --include=dev --prefer-offline "${quietly[@]}"
  # Moved into place last, so that a build that is cut short never counts as done.
  npm run --silent build -- --no-dts --out-dir dist.partial
  npm prune --omit=dev --no-save "${quietly[@]}"
} >&2
rm -rf dist
mv dist.partial dist
