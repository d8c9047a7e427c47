#!/usr/bin/env bash
# Times `soroprof test` against `cargo test` on a suite of 10,000 calls, once both are compiled.
# Usage: suite.sh [OPTION…], which are given to `soroprof test`. It needs GNU time.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../scripts/environment.sh"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp -r "$root/tests/workspace/." "$folder"
cp "$root/benchmarks/many_calls.rs" "$folder/jar/tests"
cd "$folder"
export SOROPROF_DATA=$folder/data

# Prints the median of five runs' seconds, and the most kilobytes that any one process took.
measure() {
  quietly "$1" "$@"
  for _ in 1 2 3 4 5; do command time -f '%e %M' -o /dev/fd/3 "$@" 3>&1 &>/dev/null; done | sort -n | sed -n 3p
}

read -r plain _ < <(measure cargo test)
read -r profiled kilobytes < <(measure "$root/build/release/soroprof" test "$@")
awk -v plain="$plain" -v profiled="$profiled" -v kilobytes="$kilobytes" 'BEGIN {
  printf "cargo test: %.2f s\nsoroprof test: %.2f s, %.2f times that, in %d MB\n", plain, profiled, profiled / plain, kilobytes / 1024 }'
