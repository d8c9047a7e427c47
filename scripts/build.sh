#!/usr/bin/env bash
# Builds targets of a CMake preset, and says how long that should take. It is silent when there is
# nothing to do. Usage: build.sh PRESET TARGET…
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
preset=$1
shift
build=$root/build/$preset
mkdir -p "$build"
# Two runs in one folder would spoil each other's files.
exec 8>"$build/lock"
flock 8

# CMake remembers what it found, so one that failed or was stopped, or whose checkout has moved or
# whose libraries have changed, must start again. The objects stay.
configure() {
  local inputs
  inputs=$root:$(cat "$root/CMakePresets.json" "$root/cmake/libraries.cmake" | digest)
  if [[ $(cat "$build/configured" 2>/dev/null) == "$inputs" ]] && ninja -C "$build" build.ninja &>/dev/null; then
    return
  fi
  rm -rf "$build"/{configured,CMakeCache.txt,build.ninja,CMakeFiles}
  quietly "Configuring the build" cmake -S "$root" --preset "$preset" --log-level=WARNING
  echo "$inputs" >"$build/configured"
}

# Prints how long a short loop takes on all cores at once, as a percentage of its time on a 2 GHz Xeon.
measure_pace() {
  local TIMEFORMAT=%3R seconds core i
  seconds=$({ time {
    for ((core = 0; core < cores; ++core)); do
      (for ((i = 0; i < 50000; ++i)); do :; done) &
    done
    wait
  }; } 2>&1)
  echo $((10#${seconds//[^0-9]/} * 100 / 275))
}

# Sets $cost to the seconds of one core that a step takes with nothing cached. The figures are the
# same Xeon's. The bridge's has the crates that all hosts share.
find_cost() {
  case $1 in
    "Cargo: bridge") cost=580 ;;
    "Cargo: enforcing-"*) cost=130 ;;
    "Cargo: recording-"*) cost=60 ;;
    "Cargo: "*) cost=180 ;;
    "Building CXX object tests/"*) cost=20 ;;
    "Building CXX object "*/Unity/*) cost=38 ;;
    *) cost=2 ;;
  esac
  cost=$((cost * pace / 100))
}

# Lists in $planned the steps that have work to do. Ninja's dry run stops at the rule that remakes
# build.ninja, unless that file has another name.
plan() {
  local step steps
  echo 'include build.ninja' >"$build/plan.ninja"
  steps=$(NINJA_STATUS='' ninja -C "$build" -f plan.ninja -n "$@" 2>&1) || return 0
  while read -r step; do
    [[ $step != ninja:* ]] || continue
    if [[ $step == "Cargo: "* ]] && "$root/scripts/build/cargo.sh" "${step#* }" "$build" --is-cached; then continue; fi
    find_cost "$step"
    planned+="$step"$'\n'
    ((pending += cost))
  done <<<"$steps"
}

minutes() {
  if (($1 < 45)); then echo "less than a minute"; else echo "about $((($1 + 30) / 60)) min"; fi
}

# Reads Ninja's output. The time left is what the plan leaves. On a quicker or a slower machine the
# steps that are left bound it.
show_progress() {
  local line code expected=$((pending / cores)) shown=0 steps="0 steps" left
  SECONDS=0
  while true; do
    IFS= read -r -t 5 line && code=0 || code=$?
    ((code == 0 || code > 128)) || break
    if [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\ (.*) ]]; then
      steps="${BASH_REMATCH[1]} of ${BASH_REMATCH[2]} steps"
      [[ $planned != *"${BASH_REMATCH[3]}"$'\n'* ]] || { find_cost "${BASH_REMATCH[3]}" && pending=$((pending - cost)); }
    elif ((code == 0)) && [[ $line != "ninja: Entering"* && $line != "ninja: no work"* ]]; then
      printf '%s\n' "$line" >&2
    fi
    ((SECONDS >= shown + 30)) || continue
    shown=$SECONDS
    left=$((expected - SECONDS))
    left=$((left > pending / cores ? pending / cores : left))
    left=$((left < pending / cores / 2 ? pending / cores / 2 : left))
    say "$(printf '%d:%02d' $((SECONDS / 60)) $((SECONDS % 60))) so far, $steps done, $(minutes $left) left."
  done
}

configure
planned='' pending=0 pace=100
plan "$@"
if ((pending >= 30)); then
  pace=$(measure_pace)
  pending=$((pending * pace / 100))
fi
((pending < 30)) || say "Building. With nothing cached that takes $(minutes $((pending / cores))) on $cores cores. Later runs start at once."
# One of the jobs is often a Cargo that is waiting for a single crate.
NINJA_STATUS='[%f/%t] ' ninja -C "$build" -j $((cores + 1)) "$@" 2>&1 8>&- | show_progress ||
  fail "The build failed. The cause is above. Mend it and run this again, which goes on from here."
