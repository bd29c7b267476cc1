#!/usr/bin/env bash
# Runs signalbox from the clone that pre-commit keeps.
set -euo pipefail
# Nothing can be stale before the first commit.
git rev-parse --quiet --verify HEAD >/dev/null || exit 0

root="$(dirname "$0")/.."
bash "$root/scripts/build-once.sh"
exec node "$root/dist/cli.js" "$@"
