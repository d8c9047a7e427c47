#!/usr/bin/env bash
# Builds one of the Rust parts and copies it into the CMake build folder.
# Usage: cargo.sh bridge|discoverer|demo BUILD_FOLDER PROTOCOL,PROTOCOL…
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
part=$1 build=$2
features="p${3//,/,p}"

# Leaves an unchanged file alone, so that nothing is rebuilt after it.
place() { cmake -E copy_if_different "$1" "$2"; }
mkdir -p "$build/rust/include/bridge" "$build/rust/include/rust"

# One package at a time: see bridge/Cargo.toml.
bridge_build() { cargo build --locked --release --manifest-path "$root/bridge/Cargo.toml" "$@"; }

case $part in
  bridge)
    if [[ ! -e $CARGO_TARGET_DIR/release/libsoroprof_bridge.a ]]; then
      say "Compiling the Soroban hosts. That takes about 10 minutes on two cores, once for each machine."
    fi
    bridge_build -p soroprof-bridge --features "soroprof-hosts/${features//,/,soroprof-hosts/}"
    place "$CARGO_TARGET_DIR/release/libsoroprof_bridge.a" "$build/rust/libsoroprof_bridge.a"
    place "$CARGO_TARGET_DIR/cxxbridge/rust/cxx.h" "$build/rust/include/rust/cxx.h"
    for crate in hosts xdr; do
      place "$CARGO_TARGET_DIR/cxxbridge/soroprof-$crate/src/lib.rs.h" "$build/rust/include/bridge/$crate.h"
    done
    ;;
  discoverer)
    bridge_build -p soroprof-discover --features "$features"
    place "$CARGO_TARGET_DIR/release/soroprof-discover" "$build/soroprof-discover"
    ;;
  demo)
    contract=(--locked --profile profiling --target wasm32v1-none --manifest-path "$root/examples/payroll/Cargo.toml")
    # Another checkout's build of the contract could pass for this one's.
    cargo clean --quiet -p payroll "${contract[@]}"
    cargo build "${contract[@]}"
    cp "$CARGO_TARGET_DIR/wasm32v1-none/profiling/payroll.wasm" "$build/rust/payroll.wasm"
    ;;
esac
