#!/usr/bin/env bash
# Builds one of the Rust parts and copies it into the CMake build folder.
# Usage: cargo.sh bridge|discoverer|demo|contracts BUILD_FOLDER PROTOCOL,PROTOCOL…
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

# Usage: contracts WORKSPACE OUTPUT_FOLDER CRATE…
contracts() {
  local options=(--locked --profile profiling --target wasm32v1-none --manifest-path "$root/$1/Cargo.toml")
  local output=$2 crate
  shift 2
  # Another checkout's build of a contract could pass for this one's.
  cargo clean --quiet "${@/#/--package=}" "${options[@]}"
  cargo build "${options[@]}"
  mkdir -p "$output"
  for crate; do cp "$CARGO_TARGET_DIR/wasm32v1-none/profiling/$crate.wasm" "$output"; done
}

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
  demo) contracts examples/payroll "$build/rust" payroll ;;
  contracts)
    crates=("$root"/tests/contracts/*/src)
    crates=("${crates[@]%/src}")
    contracts tests/contracts "$build/rust/contracts" "${crates[@]##*/}"
    ;;
esac
