# shellcheck shell=bash
# What every script shares: where things are, and how to speak.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SOROPROF_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/soroprof}

export PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
export CARGO_TARGET_DIR=$cache/cargo
export SOROPROF_CHECKOUT=$root

say() { printf 'soroprof: %s\n' "$*" >&2; }
