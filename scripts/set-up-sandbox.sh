#!/usr/bin/env bash
# Makes bubblewrap work on a GitHub runner with Ubuntu. It changes nothing where it works already.
set -euo pipefail

if ! command -v bwrap >/dev/null; then
  sudo apt-get update -qq
  sudo apt-get install -y -qq bubblewrap
fi

# Ubuntu 24.04 and later keep user namespaces from ordinary users.
if ! bwrap --ro-bind / / --unshare-all true 2>/dev/null; then
  sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
fi
