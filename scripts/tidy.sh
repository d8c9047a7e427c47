#!/usr/bin/env bash
# Runs clang-tidy on one built source file, unless the same text has passed the same checks before.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
source_file=$1
# From 22 it skips the libraries' headers, and is five times as fast.
tidy=$(command -v clang-tidy-22 || command -v clang-tidy)
cd "$root/build/release"

object=$(ninja -t query "$root/$source_file" | grep -m1 '\.o$')
passed=$cache/tidy/$({
  "$tidy" --version
  cat "$root/.clang-tidy"
  ninja -t deps "${object// /}" | sed -n 's/^    //p' | tr '\n' '\0' | xargs -0 cat
} | sha256sum | cut -c1-64)
[[ ! -e $passed ]] || exit 0

if ! report=$("$tidy" --quiet -p . --extra-arg=-Wno-unknown-warning-option --extra-arg=-w "$root/$source_file" 2>&1); then
  grep -v ' generated\.$' <<<"$report"
  exit 1
fi
mkdir -p "$cache/tidy"
touch "$passed"
