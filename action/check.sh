#!/usr/bin/env bash
# Runs the gate, puts its results in the job's summary, annotates the lines that rose,
# and exits as it did.
set -euo pipefail

case ${TESTS:-false} in
  false) command=(bench --scenario "$SCENARIO") ;;
  true) command=(bench --tests) ;;
  *) echo "::error::The input 'tests' is true or false. For 'all', see the upgrade steps in CHANGELOG.md." && exit 2 ;;
esac

report=$(mktemp "$RUNNER_TEMP/soroprof-XXXXXX.md")
# A contract's words are in the log, and must not be taken for commands to the runner.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "::stop-commands::$pause"
code=0
while read -r limit; do [[ -z $limit ]] || command+=("--limit=$limit"); done <<<"${LIMITS:-}"
while read -r name; do [[ -z $name ]] || command+=("--accept=$name"); done <<<"${ACCEPT:-}"
soroprof "${command[@]}" --check --baseline "$BASELINE" --tolerance "$TOLERANCE" --markdown-output "$report" \
  --annotations-output "$report.lines" ${FILTER:+-- "$FILTER"} 2>&1 || code=$?
echo "::$pause::"
[[ ! -e $report.lines ]] || cat "$report.lines"

case $code in
  0) result=passed ;;
  1) result=failed ;;
  *)
    result=error
    printf '### Contract costs\n\nThe check could not be made. The log of the job says why.\n' >"$report"
    ;;
esac
cat "$report" >>"$GITHUB_STEP_SUMMARY"
printf 'result=%s\nreport=%s\n' "$result" "$report" >>"$GITHUB_OUTPUT"
exit "$code"
