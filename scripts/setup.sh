#!/usr/bin/env bash
# Installs what is missing, and says so. Usage: setup.sh build|check
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
purpose=$1
oldest_rust=1.93.0

# PACKAGE, or PACKAGE:PROGRAM for one that is not needed when the program is already on the PATH.
packages=(
  g++ cmake:cmake ninja-build:ninja pkg-config:pkg-config ccache:ccache esbuild:esbuild
  curl:curl ca-certificates llvm-dev libcli11-dev libfmt-dev nlohmann-json3-dev libprotozero-dev
  libsodium-dev libtomlplusplus-dev libzstd-dev zlib1g-dev libcurl4-openssl-dev libncurses-dev
  libsqlite3-dev libpq-dev libcpp-httplib-dev libssl-dev libmimalloc-dev
)
if [[ $purpose == check ]]; then
  packages+=(
    libgtest-dev libgmock-dev postgresql wabt:wat2wasm zstd:zstd tmux:tmux git:git
    clang-format:clang-format shellcheck:shellcheck
    nodejs:node npm:npm golang-go:go fonts-dejavu-core
  )
  packages+=(clang-tidy-22:clang-tidy-22 clang-22:clang++-22 libclang-rt-22-dev)
  if grep -qsi '^ID=ubuntu' /etc/os-release; then
    command -v google-chrome >/dev/null || packages+=(chromium-browser:chromium)
  else
    packages+=(chromium:chromium)
  fi
fi

install_packages() {
  local missing=() entry
  for entry in "${packages[@]}"; do
    if [[ $entry == *:* ]] && command -v "${entry#*:}" >/dev/null; then continue; fi
    [[ $(dpkg-query -W -f='${db:Status-Status}' "${entry%:*}" 2>/dev/null) == installed ]] || missing+=("${entry%:*}")
  done
  ((${#missing[@]} > 0)) || return 0
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  say "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  apt-cache show clang-tidy-22 &>/dev/null || missing=("${missing[@]/-22/}")
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_formulae() {
  local missing=() formula
  for formula in cmake ninja pkgconf ccache esbuild llvm cli11 fmt nlohmann-json protozero libsodium \
    tomlplusplus zstd ncurses cpp-httplib libpq openssl@3; do
    [[ -e $(brew --prefix)/opt/$formula ]] || missing+=("$formula")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing with Homebrew: ${missing[*]}"
  brew install "${missing[@]}"
}

rust_is_recent() {
  local version
  version=$(rustc --version 2>/dev/null) || return 1
  printf '%s\n' "$oldest_rust" "$(cut -d' ' -f2 <<<"$version")" | sort -V -C
}

install_rust() {
  if ! rust_is_recent; then
    if command -v rustup >/dev/null; then
      say "Updating Rust's stable toolchain: the hosts need $oldest_rust or later."
      rustup toolchain install stable --profile minimal
    else
      say "Installing Rust with rustup, in your home folder."
      curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --profile minimal
      hash -r
    fi
    rust_is_recent || { say "Your default Rust is older than $oldest_rust. Run: rustup default stable"; exit 3; }
  fi
  if [[ ! -d $(rustc --print sysroot)/lib/rustlib/wasm32v1-none ]]; then
    say "Installing Rust's wasm32v1-none target, which contracts are built for."
    rustup target add wasm32v1-none
  fi
  if [[ $purpose == check ]] && ! { cargo clippy --version && cargo fmt --version; } &>/dev/null; then
    say "Installing clippy and rustfmt."
    rustup component add clippy rustfmt
  fi
}

if command -v apt-get >/dev/null; then
  install_packages
elif command -v brew >/dev/null && [[ $purpose == build ]]; then
  install_formulae
elif [[ ! -e $root/build/release/build.ninja ]]; then
  say "This is not Debian or Ubuntu, so nothing is installed for you. The build needs: ${packages[*]%:*}"
fi
install_rust
if [[ $purpose == check ]]; then
  # Tests build these with Cargo offline.
  for workspace in examples/{amm,blend,payroll} tests/contracts; do
    cargo fetch --quiet --locked --manifest-path "$root/$workspace/Cargo.toml"
  done
fi
if [[ $purpose == check && ! $root/node_modules/.package-lock.json -nt $root/package-lock.json ]]; then
  say "Installing the viewer's test tools with npm."
  npm ci --prefix "$root" --no-audit --no-fund
fi
if [[ $purpose == check && ! -e $cache/binaryen/node_modules/binaryen/bin/wasm-opt ]]; then
  say "Installing Binaryen 116, the optimiser of stellar-cli, with npm."
  npm install --prefix "$cache/binaryen" --no-audit --no-fund --ignore-scripts binaryen@116.0.0
fi
if [[ $purpose == check && ! -e $root/examples/blend/wasm/pool.wasm ]]; then
  say "Fetching Blend's contracts for the example."
  "$root/examples/blend/fetch.sh"
fi
if [[ $purpose == check && ! -e $cache/bin/actionlint ]]; then
  # Later versions need a newer Go than Debian 12 has.
  say "Installing actionlint, which checks the GitHub Action, with Go."
  GOBIN=$cache/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.6.27
fi
