#!/usr/bin/env bash
# Keeps one comment for each suite on the pull request, with its latest results.
set -euo pipefail

marker="<!-- soroprof $(sha256sum <<<"$SUITE" | cut -c1-16) -->"
issues=repos/$GITHUB_REPOSITORY/issues

post() {
  local ours
  ours=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
    --jq ".[] | select(.body | startswith(\"$marker\")) | .id") || return
  local request=(--method POST "$issues/$PULL_REQUEST/comments")
  [[ -z $ours ]] || request=(--method PATCH "$issues/comments/${ours%%$'\n'*}")
  { echo "$marker" && cat "$REPORT"; } | gh api --silent "${request[@]}" --field body=@-
}

# A fork's token cannot write, and that is no reason to fail its check.
post || echo "::warning::The comment was not posted, which needs 'pull-requests: write'. The job's summary has the results."
