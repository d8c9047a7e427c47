#!/usr/bin/env bash
# The second step after ./check: formatters, linters, type checkers and fuzzers, with the tools that
# only they need. Warnings are errors. Given files, it checks only those, and runs no fuzzer.
# Usage: lint.sh [FILE…]
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
cd "$root"
scripts/setup.sh lint

if (($# > 0)); then
  files=$(printf '%s\n' "$@")
else
  scripts/build.sh release tests benchmarks fuzzers
  files=$(find . \( -name build -path ./build -o -name .git -o -name node_modules -o -name target \) -prune -o -type f -print | cut -c3-)
fi
matching() { grep -E "$1" <<<"$files" || true; }
any() { grep -qE "$1" <<<"$files"; }
each() { matching "$1" | xargs -r -d '\n' "${@:2}"; }

say "Checking formats, scripts and the compiler's warnings."
each '\.(cpp|h)$' "$(command -v clang-format-14 || command -v clang-format)" --dry-run --Werror
each '\.rs$' rustfmt --edition 2021 --check
each '\.sh$|^(run|check|\.ci/run)$' shellcheck -x
# The list leaves out objects of files that are gone.
warnings=$(ninja -C build/release -t targets all | sed -n 's|\(.*\.o\): .*|build/release/\1.warnings|p' | xargs cat 2>/dev/null) || true
[[ -z $warnings ]] || fail "$warnings"

if any '\.yml$|^action/'; then
  say "Running actionlint."
  scripts/lint/workflows.sh
fi
if any '\.(js|ts|css)$|^(package|tsconfig).*json$'; then
  say "Running Prettier, ESLint and the TypeScript checker."
  npm run --silent lint
fi
if any '^editors/vscode/'; then
  say "Packing the VS Code extension."
  scripts/package_extension.sh
fi
if any '^bridge/'; then
  say "Running clippy on the bridge, and checking its features."
  scripts/lint/bridge.sh
fi
if any '^(capture|examples|tests/contracts|tests/workspace)/.*\.(rs|toml)$'; then
  say "Running clippy on the contracts."
  scripts/lint/contracts.sh
fi
if any '\.(cpp|h)$'; then
  say "Running clang-tidy."
  # Its commands are for single files, so this also shows that each includes what it needs.
  scripts/build.sh lint cargo-bridge
  # A header is checked through the source beside it.
  matching '\.(cpp|h)$' | sed 's/\.h$/.cpp/' | sort -u | xargs -d '\n' -n1 -P "$cores" scripts/lint/tidy.sh
fi
(($# > 0)) || scripts/fuzz.sh
say "The linters found nothing."
