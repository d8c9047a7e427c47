#!/usr/bin/env bash
# Installs what is missing, and says so. Usage: setup.sh rust|build|binaryen|package|extension|check|firefox|sdks|lint
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
# shellcheck source=scripts/setup/packages.sh
source "$root/scripts/setup/packages.sh"
# shellcheck source=scripts/setup/rust.sh
source "$root/scripts/setup/rust.sh"
purpose=$1
cd "$root"

is_for_tests() { [[ $purpose == check || $purpose == firefox || $purpose == sdks || $purpose == lint ]]; }

# Debian's names. PACKAGE:PROGRAM:VERSION is not needed when the PATH has that version or a later one.
packages=(
  g++ cmake:cmake:3.22 ninja-build:ninja:1.10 pkg-config:pkg-config:0.29 ccache:ccache:4
  esbuild:esbuild:0.14 curl:curl:7 ca-certificates llvm-dev libcli11-dev libfmt-dev
  nlohmann-json3-dev libprotozero-dev libzstd-dev zlib1g-dev libncurses-dev
  libsqlite3-dev libevent-dev libssl-dev
)
formulae=(
  cmake ninja pkgconf ccache esbuild flock llvm cli11 fmt nlohmann-json protozero zstd
  zlib ncurses sqlite libevent openssl@3
)
[[ $purpose != package ]] || packages+=(dpkg-dev file)
[[ $purpose != extension ]] || packages=(esbuild:esbuild:0.14 nodejs:node:18.17 npm:npm:7)
if is_for_tests; then
  packages+=(
    libgtest-dev libgmock-dev postgresql pgbouncer wabt:wat2wasm:1.0.27 zstd:zstd:1 tmux git:git:2 openssl
    nodejs:node:18.17 npm:npm:7 golang-go:go:1.18 fonts-dejavu-core neovim:nvim:0.7
  )
  if ! grep -qsi '^ID=ubuntu' /etc/os-release; then
    packages+=(chromium:chromium:112)
  elif ! command -v google-chrome >/dev/null; then
    packages+=(chromium-browser:chromium:112)
  fi
fi
# Ubuntu has no firefox-esr, so there a Firefox must be on the PATH already.
if [[ $purpose == firefox && -z ${FIREFOX:-} ]] && ! is_recent firefox 153; then
  packages+=(firefox-esr:firefox-esr:153)
fi
if [[ $purpose == lint ]]; then
  packages+=(clang-format-14 shellcheck:shellcheck:0.8 clang-tidy-22 clang-22 libclang-rt-22-dev)
fi

# Usage: once FOLDER VERSION WHAT COMMAND…
# Fills the folder, unless a run for this version got to its end. What an earlier one left goes first.
once() {
  local folder=$1 version=$2 what=$3
  shift 3
  [[ $(cat "$folder/.installed" 2>/dev/null) != "$version" ]] || return 0
  say "$what."
  rm -rf "$folder"
  quietly "$what" "$@"
  mkdir -p "$folder"
  echo "$version" >"$folder/.installed"
}

fetch_crates() {
  local workspace
  for workspace in examples/{amm,blend,payroll} tests/{contracts,workspace}; do
    quietly "Fetching the crates of $workspace" cargo fetch --locked --manifest-path "$workspace/Cargo.toml"
  done
}

# The tests' workspace has a lock file for each other version of the SDK that it is run with.
fetch_other_sdks() {
  local lock copy=$cache/other-sdk
  for lock in tests/workspace/locks/*.lock; do
    rm -rf "$copy"
    cp -r tests/workspace "$copy"
    cp "$lock" "$copy/Cargo.lock"
    sed "/^soroban-sdk/s/\".*\"/\"=$(basename "$lock" .lock)\"/" tests/workspace/Cargo.toml >"$copy/Cargo.toml"
    quietly "Fetching the crates of $lock" cargo fetch --locked --manifest-path "$copy/Cargo.toml"
  done
}

compile_binaryen() {
  cargo install --locked --no-track --root "$cache/binaryen" --target-dir "$cache/binaryen/target" wasm-opt@0.116.1 &&
    strip "$cache/binaryen/bin/wasm-opt" && rm -rf "$cache/binaryen/target"
}

if [[ $purpose == rust ]]; then
  :
elif command -v apt-get >/dev/null; then
  install_packages "${packages[@]}"
elif command -v brew >/dev/null && [[ $purpose == build || $purpose == package ]]; then
  install_formulae "${formulae[@]}"
elif [[ ! -e build/release/build.ninja ]]; then
  say "This is not Debian or Ubuntu, so nothing is installed for you. Debian's names for what is needed: ${packages[*]%%:*}"
fi
if [[ $purpose == extension || $purpose == lint ]]; then
  once editors/vscode/node_modules "$(digest <editors/vscode/package-lock.json)" "Installing the VS Code extension's tools with npm" \
    npm ci --prefix editors/vscode --ignore-scripts --no-audit --no-fund
fi
[[ $purpose != extension ]] || exit 0
install_rust
if [[ $purpose == binaryen || $purpose == package ]]; then
  once "$cache/binaryen/bin" 116 "Compiling Binaryen 116, the optimiser of stellar-cli. That takes about 8 minutes on two cores" \
    compile_binaryen
fi
is_for_tests || exit 0

# Tests build these with Cargo offline.
fetch_crates
# The tests of `build --match` and `--target` need a second compiler, which has both Wasm targets.
if [[ $(rustup toolchain list) != *1.85.0-* || $(rustup target list --installed --toolchain 1.85.0 | grep -c '^wasm32') -lt 2 ]]; then
  say "Installing Rust 1.85.0, which some tests build with."
  quietly "Installing Rust 1.85.0" rustup toolchain install 1.85.0 --profile minimal --no-self-update \
    --target wasm32v1-none,wasm32-unknown-unknown
fi
if [[ $purpose == sdks ]]; then
  fetch_other_sdks
  quietly "Fetching the crates of tests/cases/match" cargo +1.85.0 fetch --locked --manifest-path tests/cases/match/Cargo.toml
fi
once node_modules "$(digest <package-lock.json)" "Installing the browser tests' tools with npm" \
  npm ci --omit=dev --no-audit --no-fund
once "$cache/binaryen/node_modules" 116 "Installing Binaryen 116, the optimiser of stellar-cli, with npm" \
  npm install --prefix "$cache/binaryen" --no-audit --no-fund --ignore-scripts binaryen@116.0.0
once examples/blend/wasm "$(digest <examples/blend/fetch.sh)" "Fetching Blend's contracts for the example" \
  examples/blend/fetch.sh
[[ $purpose == lint ]] || exit 0

install_rust_linters
once node_modules/.linters "$(digest <package-lock.json)" "Installing the JavaScript linters with npm" \
  npm install --include=dev --no-save --no-audit --no-fund
# Later versions need a newer Go than Debian 12 has.
once "$cache/actionlint" 1.6.27 "Installing actionlint, which checks the workflows, with Go" \
  env GOBIN="$cache/actionlint" go install github.com/rhysd/actionlint/cmd/actionlint@v1.6.27
