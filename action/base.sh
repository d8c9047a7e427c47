#!/usr/bin/env bash
# Prints the commit that the checkout is to be compared with, and fetches it if the clone lacks it.
set -euo pipefail

refuse() {
  echo "$1" >&2
  exit 2
}

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }

fetched() {
  local depth=()
  ! is_shallow || depth=(--depth=1)
  git cat-file -e "$1^{commit}" 2>/dev/null || git fetch --quiet --no-tags "${depth[@]}" origin "$1" >&2 ||
    refuse "The commit $1 cannot be fetched. Give actions/checkout 'fetch-depth: 0'."
  echo "$1"
}

if [[ -z ${PULL_REQUEST_BASE:-} ]]; then
  [[ ${PUSHED_OVER:-} =~ [1-9a-f] ]] ||
    refuse "This run has no pull request and no earlier commit to compare with. Give the input 'rev' or 'baseline'."
  fetched "$PUSHED_OVER"
  exit
fi

# actions/checkout takes GitHub's own merge of the pull request. Its first parent is the base as it
# is now, which may be later than the one in the event. A shallow clone hides parents from `git log`.
read -r -a parents < <(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | xargs)
if [[ ${parents[1]:-} == "$PULL_REQUEST_HEAD" ]]; then
  fetched "${parents[0]}"
  exit
fi

# The branch itself is checked out, so what the base has gained since they parted is no edit of its.
! is_shallow || git fetch --quiet --no-tags --unshallow origin "$(git rev-parse HEAD)" >&2
git merge-base --is-ancestor "$PULL_REQUEST_HEAD" HEAD 2>/dev/null ||
  refuse "The checkout does not hold the pull request's commits. Run this on the event 'pull_request'."
git merge-base "$(fetched "$PULL_REQUEST_BASE")" HEAD
