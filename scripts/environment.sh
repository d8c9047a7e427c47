# shellcheck shell=bash
# What every script shares: where things are, and how to speak.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SOROPROF_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/soroprof}
# shellcheck disable=SC2034 # For the scripts that source this.
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Set-up links a program into the cache's bin folder when the one on the PATH is too old.
export PATH="$cache/bin:${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
export SOROPROF_BUILD_CACHE=$cache
export CARGO_TARGET_DIR=$cache/cargo
# Set-up names a toolchain here when the default one will not do.
[[ ! -s $cache/toolchain ]] || export RUSTUP_TOOLCHAIN=${RUSTUP_TOOLCHAIN:-$(<"$cache/toolchain")}
# Homebrew keeps these off the search path, since macOS has its own.
if [[ $OSTYPE == darwin* ]] && command -v brew >/dev/null; then
  for formula in llvm ncurses sqlite zlib; do
    CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$(brew --prefix)/opt/$formula
  done
  export CMAKE_PREFIX_PATH
fi

say() { printf 'soroprof: %s\n' "$*" >&2; }

fail() {
  say "$@"
  exit 3
}

# Usage: quietly WHAT COMMAND…
# Shows the command's output only if it fails, and then stops the script.
quietly() {
  local what=$1 output
  shift
  output=$("$@" 2>&1 </dev/null) && return
  tail -n 40 <<<"$output" >&2
  fail "$what failed. The cause is above. Mend it and run this again, which goes on from here."
}

# A short hash of standard input.
digest() { shasum -a 256 | cut -c1-32; }
if command -v sha256sum >/dev/null; then
  digest() { sha256sum | cut -c1-32; }
fi

# Usage: build_sanitized TARGET…
build_sanitized() {
  say "Building with the sanitizers: $*"
  # A newer clang warns of what the standard library's own headers use.
  CXX=$(command -v clang++-22 || command -v clang++) CXXFLAGS=-w "$root/scripts/build.sh" sanitize "$@"
}
