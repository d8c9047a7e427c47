#!/usr/bin/env bash
# Runs the C++ tests, and the soroprof that they start, under ASan and UBSan.
# Usage: sanitize.sh [GTEST_OPTION…], such as --gtest_filter='Scenarios.*'
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"

scripts/setup.sh lint
scripts/setup.sh sdks
build_sanitized tests
# A report must fail a test even where the test expects soroprof to exit with 1.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
# ASan cannot start under a limit on memory.
build/sanitize/soroprof-tests --gtest_brief=1 --gtest_filter='-IngestMemory.*:LittleMemory.*' "$@"
