# shellcheck shell=bash
# What every script shares: where things are, and how to speak.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SOROPROF_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/soroprof}

export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
export SOROPROF_BUILD_CACHE=$cache
export CARGO_TARGET_DIR=$cache/cargo
export SOROPROF_CHECKOUT=$root
# Homebrew keeps these off the search path, since macOS has its own.
if [[ $OSTYPE == darwin* ]] && command -v brew >/dev/null; then
  for formula in llvm ncurses libpq; do
    CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$(brew --prefix)/opt/$formula
  done
  export CMAKE_PREFIX_PATH
fi

say() { printf 'soroprof: %s\n' "$*" >&2; }

# Usage, from the root: build_sanitized TARGET…
build_sanitized() {
  say "Building with the sanitizers: $*"
  CXX=$(command -v clang++-22 || command -v clang++) cmake --preset sanitize --log-level=WARNING
  # A newer clang warns of what the standard library's own headers use.
  ninja -C build/sanitize "$@" >build/sanitize/build.log || { cat build/sanitize/build.log; return 1; }
}
