#!/usr/bin/env bash
# Makes a tarball, and on Debian a .deb, in packages/. Each holds the hosts of every protocol, and
# wasm-opt.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"

scripts/setup.sh package
scripts/build.sh release soroprof hosts
quietly "Packing" cpack --config build/release/CPackConfig.cmake -B packages
ls packages/soroprof*
