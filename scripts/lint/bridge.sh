#!/usr/bin/env bash
# Runs clippy on the bridge, and checks the features that its parts ask for.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../environment.sh"
cd "$root/bridge"
read -ra protocols <<<"$(sed -n 's/^host\([0-9]*\) = .*/p\1/p' Cargo.toml | xargs)"

crates() { cargo tree --locked --prefix none --edges normal,build --format '{p} [{f}]' "$@" | sed 's/ ([^)]*)//g'; }
measuring=$(for protocol in "${protocols[@]}"; do crates -p soroprof-hosts --features "$protocol"; done)
if grep '^soroban-env-host .*\[.\+\]' <<<"$measuring"; then
  fail "A measuring host has a feature. One such as recording_mode changes what a call costs."
fi
twice=$({ echo "$measuring" && crates -p soroprof-bridge; } | grep -v '^soroprof-' | sort -u | cut -d' ' -f1,2 | uniq -d)
[[ -z $twice ]] || fail "These crates would be compiled twice. Add their features to bridge/common:" "$twice"

# As the compiler of our own crates, clippy reuses the hosts that are already built. Nothing that it
# makes is run, so our crates are not optimised.
clippy() {
  SOROPROF_SOURCES=$root RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings flock "$cache/parts/lock" \
    cargo build --quiet --locked --release "$@" --config=profile.release.package.soroprof-{xdr,hosts}.opt-level=0
}
clippy -p soroprof-bridge
# The oldest host and the newest take the two ways through our code.
for protocol in "${protocols[0]}" "${protocols[-1]}"; do
  clippy -p soroprof-hosts --features "$protocol"
  clippy -p soroprof-discover --features "$protocol" --config profile.release.package.soroban-env-host.opt-level=1
done
