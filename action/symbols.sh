#!/usr/bin/env bash
# Bundles the symbols of whatever the check built. A scenario of ready-made Wasm leaves none.
set -euo pipefail

[[ -n $(soroprof symbols list) ]] || exit 0
bundle=$RUNNER_TEMP/soroprof.symbols
soroprof symbols export "$bundle"
echo "bundle=$bundle" >>"$GITHUB_OUTPUT"
