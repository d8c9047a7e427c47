#!/usr/bin/env bash
# Puts soroprof in $FOLDER, unless the cache has, and that folder on the PATH of later steps.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -x $FOLDER/soroprof ]]; then
  # The libraries that it links, and the Rust target that contracts are built for.
  scripts/setup.sh build
else
  ./run --version
  mkdir -p "$FOLDER"
  cp build/release/soroprof build/release/soroprof-discover "$FOLDER"
fi
echo "$FOLDER" >>"$GITHUB_PATH"
