#!/usr/bin/env bash
# Formatters and linters, with warnings as errors. Needs a build of soroprof-tests.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"
sources() { find "$@" -not -path '*/target/*' -print0; }

say "Checking formats."
sources src tests fuzz benchmarks \( -name '*.cpp' -o -name '*.h' \) | xargs -0 clang-format --dry-run --Werror
sources bridge capture examples tests -name '*.rs' | xargs -0 rustfmt --edition 2021 --check
shellcheck -x run check .ci/run scripts/*.sh action/*.sh

say "Running actionlint."
action/lint.sh

say "Running ESLint and the TypeScript checker."
npm run --silent lint

say "Running clippy."
# As the compiler of our own crates, it reuses the hosts that are already built.
clippy() { RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo build --quiet --locked "$@"; }
hosts=$(sed -n 's/^host\([0-9]*\) = .*/p\1/p' bridge/Cargo.toml | paste -sd, -)
clippy --release --manifest-path bridge/Cargo.toml -p soroprof-bridge --features "soroprof-hosts/${hosts//,/,soroprof-hosts/}"
clippy --release --manifest-path bridge/Cargo.toml -p soroprof-discover --features "$hosts"
for manifest in examples/{blend,payroll}/Cargo.toml tests/contracts/Cargo.toml; do
  clippy --profile profiling --target wasm32v1-none --manifest-path "$manifest"
done

# The example's router imports the other contracts' Wasm, and its tests use the capture crate.
SOROPROF_DATA=$cache/lint SOROPROF_CACHE=$cache build/release/soroprof build --locked examples/amm >/dev/null
clippy --tests --manifest-path examples/amm/Cargo.toml
clippy --manifest-path capture/Cargo.toml

say "Checking that the measuring hosts have no features."
if cargo tree --locked --manifest-path bridge/Cargo.toml -p soroprof-bridge --prefix none --format '{p} [{f}]' \
  --features "soroprof-hosts/${hosts//,/,soroprof-hosts/}" | grep '^soroban-env-host .*\[.\+\]'; then
  say "A feature such as recording_mode changes what a call costs."
  exit 1
fi

say "Running clang-tidy."
sources src tests fuzz benchmarks -name '*.cpp' | xargs -0 -n1 -P "$(getconf _NPROCESSORS_ONLN)" scripts/tidy.sh
