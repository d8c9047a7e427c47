#!/usr/bin/env bash
# Times `soroprof test` and both gates against `cargo test`, on a suite of 10,000 calls, once all is
# compiled. It needs GNU time.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../scripts/environment.sh"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/work"
cd "$folder/work"
cp -r "$root/tests/workspace/." .
cp "$root/benchmarks/many_calls.rs" jar/tests
export SOROPROF_DATA=$folder/data SOROPROF_CACHE=$folder/cache
soroprof=$root/build/release/soroprof
git init --quiet
git add --all
git -c user.name=benchmark -c user.email=benchmark@example.invalid commit --quiet --message=start

# Prints the median of five runs' seconds, and the most kilobytes that any one process took in it.
measure() {
  quietly "$1" "$@"
  for _ in 1 2 3 4 5; do command time -f '%e %M' -o /dev/fd/3 "$@" 3>&1 &>/dev/null; done | sort -n | sed -n 3p
}

report() {
  local title=$1 figures
  shift
  figures=$(measure "$soroprof" "$@")
  awk -v title="$title" -v plain="${plain% *}" '{
    printf "%-50s %5.1f s, %.2f times that, in %d MB\n", title, $1, $1 / plain, $2 / 1024 }' <<<"$figures"
}

plain=$(measure cargo test)
printf '%-50s %5.1f s\n' 'cargo test' "${plain% *}"
report 'test' test
report 'test --save-baseline' test --save-baseline main
echo "The baseline has $(wc -c <baselines/tests.main.tsv) bytes."
report 'test --check, with no edit' test --check
report 'compare --rev, with no edit' compare --rev HEAD --check --tolerance 1
report 'test --profile' test --profile
report 'test --json' test --json
# Every call now runs another Wasm, and half of them the changed line.
sed -i 's/who.clone()) + amount;/who.clone()).saturating_add(amount);/' jar/src/lib.rs
report 'test --check, with an edit that passes' test --check --tolerance 5
report 'compare --rev, with an edit that passes' compare --rev HEAD --check --tolerance 5
