#!/usr/bin/env bash
# Puts soroprof in $FOLDER, unless the cache has, and that folder on the PATH of later steps.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -n ${PACKAGE:-} ]]; then
  mkdir -p "$FOLDER"
  curl --fail --silent --show-error --location --output "$FOLDER/package.tar.gz" --url "$PACKAGE"
  if [[ $(sha256sum <"$FOLDER/package.tar.gz" | cut -c1-64) != "${PACKAGE_SHA256,,}" ]]; then
    echo "The package does not have the SHA-256 in package-sha256. Copy it from the release." >&2
    exit 2
  fi
  tar -xzf "$FOLDER/package.tar.gz" -C "$FOLDER" --strip-components=2 --wildcards '*/bin/*'
fi
if [[ -x $FOLDER/soroprof ]]; then
  # The libraries that it links, and the Rust target that contracts are built for.
  scripts/setup.sh build
else
  ./run --version
  mkdir -p "$FOLDER"
  cp build/release/soroprof build/release/soroprof-discover "$FOLDER"
fi
echo "$FOLDER" >>"$GITHUB_PATH"
