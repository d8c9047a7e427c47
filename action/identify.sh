#!/usr/bin/env bash
# Says where this soroprof is kept once it is built, and under which key of the cache.
set -euo pipefail
cd "$(dirname "$0")/.."

# An action comes with no .git, and its ref may be a branch, so its files are what names it.
files=$(find src bridge capture viewer webapp cmake scripts examples/payroll CMakeLists.txt CMakePresets.json \
  -type f -not -path '*/target/*' -print0 | LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum | cut -c1-32)
system=$(sha256sum /etc/os-release | cut -c1-8)
{
  echo "key=soroprof-$(uname -m)-$system-$files"
  echo "folder=$RUNNER_TEMP/soroprof-bin"
} >>"$GITHUB_OUTPUT"
