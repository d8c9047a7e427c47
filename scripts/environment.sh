# shellcheck shell=bash
# What every script shares: where things are, and how to speak.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SOROPROF_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/soroprof}

export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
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
