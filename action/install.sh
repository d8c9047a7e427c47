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
  tar -xzf "$FOLDER/package.tar.gz" -C "$FOLDER" --strip-components=1
fi
if [[ -x $FOLDER/bin/soroprof ]]; then
  # It needs no library, but contracts need Rust and its target.
  scripts/setup.sh rust
else
  ./run --version
  scripts/build.sh release hosts
  cmake --install build/release --prefix "$FOLDER" --strip >/dev/null
fi
echo "$FOLDER/bin" >>"$GITHUB_PATH"
