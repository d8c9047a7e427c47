#!/usr/bin/env bash
# Runs clang-tidy on one source file, unless the same text has passed the same checks before.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../environment.sh"
source_file=$1
# From 22 it skips the libraries' headers, and is five times as fast.
tidy=$(command -v clang-tidy-22 || command -v clang-tidy)
cd "$root"
[[ -f $source_file ]] || exit 0

passed=$cache/tidy/$({
  "$tidy" --version
  cat .clang-tidy build/lint/rust/include/bridge/*.h
  # The file, and those of our headers that it includes.
  c++ -MM -MG -nostdinc -Isrc -Itests "$source_file" | grep -oE '(src|tests|fuzz|benchmarks)/[^ ]+' | xargs cat
} | digest)
[[ ! -e $passed ]] || exit 0

if ! report=$("$tidy" --quiet -p build/lint --extra-arg=-Wno-unknown-warning-option --extra-arg=-w "$source_file" 2>&1); then
  grep -v ' generated\.$' <<<"$report"
  exit 1
fi
mkdir -p "$cache/tidy"
touch "$passed"
