#!/usr/bin/env bash
# Runs the gate, puts its results in the job's summary, annotates the lines that rose,
# and exits as it did.
set -euo pipefail

refuse() { echo "::error::$1" && exit 2; }

case ${TESTS:-false} in
  false)
    workload=(--scenario "$SCENARIO")
    saved=$(dirname "$SCENARIO")/baselines/$(basename "$SCENARIO" .toml).main.tsv
    ;;
  true)
    workload=(--tests)
    saved=$(dirname "$(cargo locate-project --message-format plain)")/baselines/tests.main.tsv
    ;;
  *) refuse "The input 'tests' is true or false. For 'all', see the upgrade steps in CHANGELOG.md." ;;
esac
[[ ${BEHAVIOUR:=true} =~ ^(true|false)$ ]] || refuse "The input 'behaviour' is true or false."
[[ ${GROWTH:=report} =~ ^(report|check|off)$ ]] || refuse "The input 'growth' is report, check or off."
[[ -z ${REV:-} || -z ${BASELINE:-} ]] || refuse "Give the input 'rev' or 'baseline', and not both."
[[ -n ${REV:-}${BASELINE:-} || ! -e $saved ]] || BASELINE=main

check() {
  local options=("${workload[@]}" --tolerance "$TOLERANCE" --markdown-output "$report" --annotations-output "$report.lines")
  while read -r limit; do [[ -z $limit ]] || options+=("--limit=$limit"); done <<<"${LIMITS:-}"
  while read -r name; do [[ -z $name ]] || options+=("--accept=$name"); done <<<"${ACCEPT:-}"
  if [[ -n ${BASELINE:-} ]]; then
    soroprof bench "${options[@]}" --check --baseline "$BASELINE" ${FILTER:+-- "$FILTER"}
    return
  fi
  # A push has no label that could say that its change of behaviour is meant.
  [[ $BEHAVIOUR == false || -z ${REV:-}${PULL_REQUEST_BASE:-} ]] || options+=(--check)
  [[ -n ${REV:-} ]] || REV=$("$(dirname "$0")/base.sh") || return 2
  soroprof compare "${options[@]}" "--rev=$REV" ${FILTER:+"--filter=$FILTER"}
}

# Adds to the report what will stop fitting. It fails only under `growth: check`.
search() {
  local options=("${workload[@]}" --check --markdown-output "$report.growth") found=0
  while read -r name; do [[ -z $name ]] || options+=("--accept=$name"); done <<<"${ACCEPT:-}"
  soroprof sweep "${options[@]}" --save-scenarios "$RUNNER_TEMP/soroprof-growth" ${FILTER:+"--filter=$FILTER"} || found=$?
  if [[ $found == 1 || $found$GROWTH == 0check ]]; then { echo && cat "$report.growth"; } >>"$report"; fi
  [[ $GROWTH == report ]] || return "$found"
}

report=$(mktemp "$RUNNER_TEMP/soroprof-XXXXXX.md")
# A contract's words are in the log, and must not be taken for commands to the runner.
pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "::stop-commands::$pause"
code=0
check 2>&1 || code=$?
[[ $GROWTH == off || $code -gt 1 ]] || search 2>&1 || code=$?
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
