#!/usr/bin/env bash
# Copies Blend's contracts into wasm/, from the crate that its makers publish (MIT).
set -euo pipefail
cd "$(dirname "$0")"
crate=blend-contract-sdk version=2.25.0

cargo info --quiet "$crate@$version" >/dev/null
sources=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-$version")
mkdir -p wasm
cp "${sources[0]}"/wasm/{backstop,comet,emitter,pool_factory,pool}.wasm wasm/
