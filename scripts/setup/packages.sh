# shellcheck shell=bash
# shellcheck disable=SC2154 # environment.sh sets $cache.
# The system's packages, with apt or Homebrew.

# Usage: is_recent PROGRAM VERSION
is_recent() {
  local text
  text=$("$1" --version 2>/dev/null || "$1" version 2>/dev/null) || return 1
  [[ $text =~ [0-9]+(\.[0-9]+)+ ]] && printf '%s\n' "$2" "${BASH_REMATCH[0]}" | sort -V -C
}

apt_install() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive) names=("$@")
  say "Installing with apt: $*"
  if ((EUID != 0)); then
    { command -v sudo >/dev/null && sudo -v; } || fail "That needs root. As root, run: apt-get install $*"
    as_root=(sudo "${as_root[@]}")
  fi
  # An install that was interrupted blocks every later one until it is finished. What this cannot
  # finish, for want of another package, apt mends below.
  "${as_root[@]}" dpkg --configure --pending &>/dev/null || true
  # One dead source fails an update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq &>/dev/null || say "Some of apt's sources did not answer. Trying the others."
  # Where the linters' own versions are not packaged, the distribution's are the next best.
  apt-cache show clang-tidy-22 &>/dev/null || names=("${names[@]/-22/}")
  apt-cache show clang-format-14 &>/dev/null || names=("${names[@]/-14/}")
  local install=("${as_root[@]}" apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300)
  quietly "Finishing an earlier install" "${install[@]}" --fix-broken --no-remove
  quietly "Installing with apt" "${install[@]}" "${names[@]}"
}

# Each argument is PACKAGE or PACKAGE:PROGRAM:VERSION.
install_packages() {
  local installed entry package program version missing=() programs=()
  installed=$'\n'$(dpkg-query -W -f='${db:Status-Status} ${Package}\n')$'\n'
  is_installed() { [[ $installed == *$'\ninstalled '$1$'\n'* ]]; }
  for entry; do
    IFS=: read -r package program version <<<"$entry"
    if [[ -n $program ]]; then
      is_recent "$program" "$version" && continue
      programs+=("$entry")
    elif is_installed "$package"; then
      continue
    elif [[ $package =~ -(14|22) ]] && is_installed "${package/${BASH_REMATCH[0]}/}"; then
      apt-cache show "$package" &>/dev/null || continue
    fi
    missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  apt_install "${missing[@]}"
  hash -r
  for entry in "${programs[@]}"; do
    IFS=: read -r package program version <<<"$entry"
    is_recent "$program" "$version" && continue
    is_recent "/usr/bin/$program" "$version" ||
      fail "This needs $program $version or later, and apt's $package is older. Put a newer one on the PATH."
    say "The $program on the PATH is older than $version, so the build will use /usr/bin/$program."
    mkdir -p "$cache/bin"
    ln -sf "/usr/bin/$program" "$cache/bin"
  done
  hash -r
}

install_formulae() {
  local missing=() formula prefix
  prefix=$(brew --prefix)
  for formula; do
    [[ -e $prefix/opt/$formula ]] || missing+=("$formula")
  done
  ((${#missing[@]} > 0)) || return 0
  say "Installing with Homebrew: ${missing[*]}"
  quietly "Installing with Homebrew" brew install "${missing[@]}"
}
