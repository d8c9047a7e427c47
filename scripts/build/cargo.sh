#!/usr/bin/env bash
# Builds one of the Rust parts and copies it into a CMake build folder. Each result is kept in the
# cache under a hash of its sources, so another checkout of the same sources compiles nothing.
# Usage: cargo.sh bridge|enforcing-N|recording-N|demo|contracts BUILD_FOLDER [--announce|--is-cached]
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../environment.sh"
part=$1 build=$2 option=${3:-}
protocol=${part#*-}
cd "$root"

bridge_sources=(bridge/Cargo.{toml,lock} bridge/common)
case $part in
  bridge) sources=("${bridge_sources[@]}" bridge/library bridge/xdr) ;;
  enforcing-*) sources=("${bridge_sources[@]}" bridge/hosts) ;;
  recording-*) sources=("${bridge_sources[@]}" bridge/discover) ;;
  demo) sources=(examples/payroll/{Cargo.toml,Cargo.lock,src}) ;;
  # Their line tables name this checkout.
  contracts) sources=("$root/tests/contracts") ;;
  *) fail "There is no part called $part." ;;
esac
SOROPROF_SOURCES=$({
  rustc --version
  find "${sources[@]}" scripts/build/cargo.sh -name target -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 tail -v -n +1
} | digest)
export SOROPROF_SOURCES
result=$cache/parts/$part-$SOROPROF_SOURCES

# One package at a time: see bridge/Cargo.toml.
bridge_build() { cargo build --quiet --locked --release --manifest-path bridge/Cargo.toml "$@"; }

# Usage: contracts WORKSPACE OUTPUT_FOLDER CRATE…
contracts() {
  local options=(--quiet --locked --profile profiling --target wasm32v1-none --manifest-path "$1/Cargo.toml")
  local output=$2 crate
  shift 2
  # Another checkout's build of a contract could pass for this one's.
  cargo clean "${@/#/--package=}" "${options[@]}"
  cargo build "${options[@]}"
  mkdir -p "$output"
  for crate; do cp "$CARGO_TARGET_DIR/wasm32v1-none/profiling/$crate.wasm" "$output"; done
}

# Fills the folder $1 as the build folder is to be filled.
compile() {
  local release=$CARGO_TARGET_DIR/release folder crates
  case $part in
    bridge)
      bridge_build -p soroprof-bridge
      mkdir -p "$1"/rust/include/{bridge,rust}
      cp "$release/libsoroprof_bridge.a" "$1/rust"
      cp "$CARGO_TARGET_DIR/cxxbridge/rust/cxx.h" "$1/rust/include/rust"
      cp "$CARGO_TARGET_DIR/cxxbridge/soroprof-xdr/src/lib.rs.h" "$1/rust/include/bridge/xdr.h"
      cp "$CARGO_TARGET_DIR/cxxbridge/soroprof-bridge/src/lib.rs.h" "$1/rust/include/bridge/library.h"
      cp "$CARGO_TARGET_DIR/cxxbridge/soroprof-bridge/src/syntax.rs.h" "$1/rust/include/bridge/syntax.h"
      while read -r folder; do cp -R "$folder/." "$1/rust/include"; done <"$release/include-folders"
      ;;
    enforcing-*)
      bridge_build -p soroprof-hosts --features "p$protocol"
      mkdir "$1/hosts"
      cp "$release/libsoroprof_hosts.$([[ $OSTYPE == darwin* ]] && echo dylib || echo so)" "$1/hosts/$part.so"
      ;;
    recording-*)
      # This host measures nothing, and is much quicker to compile like this.
      bridge_build -p soroprof-discover --features "p$protocol" --config profile.release.package.soroban-env-host.opt-level=1
      mkdir "$1/hosts"
      cp "$release/soroprof-discover" "$1/hosts/$part"
      ;;
    demo) contracts examples/payroll "$1/rust" payroll ;;
    contracts)
      crates=(tests/contracts/*/src)
      crates=("${crates[@]%/src}")
      contracts tests/contracts "$1/rust/contracts" "${crates[@]##*/}"
      ;;
  esac
}

[[ $option != --is-cached ]] || exec test -d "$result"

if [[ ! -d $result ]]; then
  if [[ $option == --announce ]]; then
    say "Compiling the ${part%-*} host of protocol $protocol. That takes a few minutes on two cores, once."
  fi
  mkdir -p "$cache/parts"
  # Cargo gives every protocol's output the same name, so it must be ours until it is copied.
  exec 9>"$cache/parts/lock"
  flock 9
  if [[ ! -d $result ]]; then
    rm -rf "$cache/parts/unfinished"
    mkdir "$cache/parts/unfinished"
    compile "$cache/parts/unfinished" 9>&-
    mv "$cache/parts/unfinished" "$result"
    find "$cache/parts" -maxdepth 1 -name "$part-*" -mtime +7 -exec rm -rf {} +
  fi
fi
touch "$result"

# An unchanged file is left alone, so that nothing is rebuilt after it. Others appear whole.
cd "$result"
find . -type f | while read -r file; do
  cmp -s "$file" "$build/$file" && continue
  mkdir -p "$(dirname "$build/$file")"
  cp "$file" "$build/$file.$$"
  mv "$build/$file.$$" "$build/$file"
done
