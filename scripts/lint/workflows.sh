#!/usr/bin/env bash
# Runs actionlint on our workflows, on the sample one, and on the action's own steps.
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/../environment.sh"

# It reads a local action only from inside a repository with workflows.
project=$(mktemp -d)
trap 'rm -r "$project"' EXIT
mkdir -p "$project/.git" "$project/.github/workflows"
cp "$root/action.yml" "$project"
cp "$root/examples/ci/costs.yml" "$root"/.github/workflows/*.yml "$project/.github/workflows"

# Of an action it checks only the inputs and outputs, so the steps are given to it as a workflow's.
{
  printf 'on:\n  workflow_call:\n'
  sed -n '/^inputs:/,/^$/{s/^    description:.*/    type: string/;s/^/    /;p}' "$root/action.yml"
  printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
  sed -n '/^  steps:/,$p' "$root/action.yml" | sed 's/^/  /'
} >"$project/.github/workflows/steps.yml"

cd "$project"
"$cache/actionlint/actionlint" -shellcheck=shellcheck
