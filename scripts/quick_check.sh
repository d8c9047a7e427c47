#!/usr/bin/env bash
# Builds, tests and lints what a change bears on. The change is what differs from HEAD, or with a
# clean tree the last commit.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"

changed=$(git diff --name-only HEAD && git ls-files --others --exclude-standard)
[[ -n $changed ]] || changed=$(git show --name-only --format= HEAD)
touches() { grep -qE "$1" <<<"$changed"; }

groups=()
if touches '^((src|tests)/(lsp|project|workload|tools|engine/(symbols|wasm|failure))/|src/(query/failure_site|engine/replay/guest)|capture/|viewer/suite|examples/amm|tests/(workspace|contracts/panics)/)'; then
  groups+=(cargo)
fi
if touches '^(viewer|webapp|tests/browser|src/monitor/web|src/formats/flamegraph|src/tools/compare/diff)'; then groups+=(browser); fi
if touches '^(src/|bridge/|cmake/|examples/|CMake|tests/.*\.(cpp|h|rs|toml)$|tests/ledger/rpc)'; then groups+=(own); fi
if touches '^(scripts/|run$|check$|tests/scripts)'; then groups+=(scripts); fi

scripts/setup.sh lint
scripts/build.sh release tests
files=()
while read -r file; do [[ ! -f $file ]] || files+=("$file"); done <<<"$changed"
((${#files[@]} == 0)) || scripts/lint.sh "${files[@]}"
((${#groups[@]} == 0)) || scripts/test.sh "${groups[@]}"
