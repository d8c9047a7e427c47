#!/usr/bin/env bash
# Builds the tests, runs groups of them on all cores, and ends with their count.
# Usage: test.sh GROUP…
#   cpp      the C++ tests, but for those of `cargo`
#   own      the same, less those that repeat a test on stellar-core's ledgers
#   cargo    the C++ tests that build contracts; they share a target folder, and so run in turn
#   editor   the language server and --watch, which are also a part of `cargo`
#   sdks     `soroprof test` on the oldest soroban-sdk and the newest, each of which it compiles twice
#   browser  the pages, in Chromium
#   firefox  the same in Firefox, which is installed if it is missing
#   scripts  set-up and the build's own scripts
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"
# No test may use the database or the token that its runner works with.
unset SOROPROF_DB SOROPROF_TOKEN
logs=build/release/test-logs
sdk_suites='Sdk*'
cargo_suites='Workspace.*:WholeSuite.*:TestsAsWorkload.*:Lines.*:Lines/*:CaseCrate.*:EditedPayroll.*:BlendExample.*:Optimize*:GoldenBuilt.*:TestsInOrder.*:Revision*:SharedTarget.*'
shards=$((2 * cores))

run_job() {
  local tests=(build/release/soroprof-tests --gtest_brief=1)
  case $1 in
    cargo) "${tests[@]}" --gtest_filter="$cargo_suites" && run_job suite && run_job editor ;;
    editor) printf '%s\n' tests/lsp/*.test.js | xargs -n1 node --test --test-reporter=tap ;;
    sdks) "${tests[@]}" --gtest_filter="$sdk_suites" ;;
    cpp-*) GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=${1#*-} "${tests[@]}" --gtest_filter="-$cargo_suites:$sdk_suites" ;;
    own-*) GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=${1#*-} "${tests[@]}" --gtest_filter="-$cargo_suites:$sdk_suites:*core" ;;
    suite) node --test --test-reporter=tap tests/tools/cost_table/site.test.js ;;
    browser | scripts) node --test --test-reporter=tap "tests/$1"/*.test.js ;;
    firefox) SOROPROF_TEST_BROWSER=firefox run_job browser ;;
    *) fail "There is no group of tests called $1." ;;
  esac
}

if [[ $1 == --job ]]; then
  # The cargo group takes longest and needs no other protocol's host, so it runs while those are built.
  if [[ $2 != cargo ]] && ! { [[ ! -e $logs/build ]] && scripts/build.sh release tests; }; then
    echo "[  FAILED  ] $2 could not be built" >>$logs/build
    exit 1
  fi
  run_job "$2" >"$logs/$2" 2>&1 </dev/null && exit
  # The output of a job that crashed has no count of failures.
  grep -qE '^(# fail [1-9]|\[  FAILED  \])' "$logs/$2" || echo "[  FAILED  ] $2 stopped early" >>"$logs/$2"
  cat "$logs/$2"
  exit 1
fi

jobs=()
for group; do
  [[ $group != firefox && $group != sdks ]] || scripts/setup.sh "$group"
  if [[ $group == cpp || $group == own ]]; then
    for ((shard = 0; shard < shards; ++shard)); do jobs+=("$group-$shard"); done
  else
    jobs+=("$group")
  fi
done
scripts/build.sh release soroprof soroprof-tests cargo-contracts
rm -rf $logs
mkdir -p $logs
say "Running the tests: $*."
code=0
printf '%s\n' "${jobs[@]}" | xargs -n1 -P "$cores" scripts/test.sh --job || code=1

read -r passed failed skipped < <(cat $logs/* | awk '
  /^\[  PASSED  \] [0-9]+ test/ { passed += $4 }
  /^\[  SKIPPED \] [0-9]+ test/ { skipped += $4 }
  /^\[  FAILED  \]/ { failed += 1 }
  /^# pass / { passed += $3 }
  /^# (fail|cancelled) / { failed += $3 }
  /^# skipped / { skipped += $3 }
  END { print passed + 0, failed + 0, skipped + 0 }')
if grep -qs 'SKIP.*Firefox' $logs/firefox; then
  say "Some tests cannot run in Firefox. docs/contributing.md says which, and why."
fi
if grep -hsE '^\[  SKIPPED \]|# SKIP' $logs/* | grep -v Firefox >/dev/null; then
  say "The skipped tests read real ledgers, which are not in ${SOROPROF_TEST_DATA:-../shared/data}. docs/contributing.md says where they come from."
fi
echo "$passed passed, $failed failed, $skipped skipped"
exit $code
