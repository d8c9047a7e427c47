#!/usr/bin/env bash
# Packs the VS Code extension as packages/soroprof-VERSION.vsix.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
"$root/scripts/setup.sh" extension
staged=$root/build/extension
rm -rf "$staged"
mkdir -p "$staged" "$root/packages"
cd "$root/editors/vscode"

cp package.json README.md "$root/LICENSE" "$staged"
esbuild src/extension.js --bundle --platform=node --external:vscode --log-level=warning --outfile="$staged/dist/extension.js"
# The bundle has the code of these, so it must carry their licences.
npm ls --omit=dev --all --parseable | tail -n +2 | while read -r package; do
  printf '%s\n\n' "${package##*/}" && cat "$package"/[Ll][Ii][Cc][Ee][Nn][Ss][Ee]* && echo
done >"$staged/dist/THIRD-PARTY.txt"
vsce=$PWD/node_modules/.bin/vsce
cd "$staged"
quietly "Packing the extension" "$vsce" package --no-dependencies --allow-missing-repository --out "$root/packages"
ls "$root"/packages/*.vsix
