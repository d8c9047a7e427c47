#!/usr/bin/env bash
# Runs clippy on the example contracts, those of the tests, and the capture crate.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../environment.sh"
cd "$root"
# As in the tests, whose native build of the SDK this reuses.
export CARGO_PROFILE_DEV_DEBUG=false

# As the compiler of our own crates, it reuses the SDK that is already built.
clippy() { RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo build --quiet --locked "$@"; }
for manifest in examples/{blend,payroll}/Cargo.toml tests/contracts/Cargo.toml; do
  clippy --profile profiling --target wasm32v1-none --manifest-path "$manifest"
done

# The example's router imports the other contracts' Wasm, and its tests use the capture crate.
SOROPROF_DATA=$cache/lint SOROPROF_CACHE=$cache build/release/soroprof build --locked examples/amm >/dev/null
clippy --tests --manifest-path examples/amm/Cargo.toml
clippy --tests --manifest-path tests/workspace/Cargo.toml
clippy --manifest-path capture/Cargo.toml
