#!/usr/bin/env bash
# Proves the set-up and the package in minimal Debian roots that debootstrap makes. It needs root.
# In one root it clones HEAD, times ./run demo and ./check with empty caches, and makes the package.
# In another, which has nothing else, it unpacks the tarball and uses it.
# Usage: try_from_nothing.sh FOLDER [SUITE MIRROR], such as: /var/tmp/roots noble http://archive.ubuntu.com/ubuntu
set -euo pipefail
# shellcheck source=scripts/environment.sh
source "$(dirname "$0")/environment.sh"
# shellcheck source=scripts/setup/packages.sh
source "$root/scripts/setup/packages.sh"
(($# > 0)) || fail "Usage: try_from_nothing.sh FOLDER [SUITE MIRROR]"
((EUID == 0)) || fail "debootstrap and chroot need root."
[[ ! -e $1 ]] || fail "$1 exists already. Name a new folder."
mkdir -p "$1"
folder=$(cd "$1" && pwd)
builder=$folder/builder user=$folder/user

# Usage: inside ROOT COMMAND. The mounts are private, and go when the command ends.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --mount --propagation private sh -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    exec chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8 \
      NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt bash -ec "$2"' - "$@"
}

timed() {
  local start=$SECONDS
  inside "$builder" "cd /soroprof && $1"
  say "$1 took $(((SECONDS - start) / 60)) min $(((SECONDS - start) % 60)) s."
}

install_packages debootstrap
say "Making a minimal root."
if [[ ${3:-} == *ubuntu* ]]; then
  # Debian's debootstrap may not know the suite by name. Every Ubuntu has the script of gutsy.
  quietly debootstrap debootstrap --variant=minbase --components=main,universe "$2" "$builder" "$3" gutsy
else
  quietly debootstrap debootstrap --variant=minbase "${2:-bookworm}" "$builder" "${@:3}"
fi
cp -a "$builder" "$user"
# So that it reaches the package registries as this machine does.
cp /etc/hosts "$builder/etc"
mkdir -p "$builder/usr/local/share/ca-certificates"
cp -r /usr/local/share/ca-certificates/. "$builder/usr/local/share/ca-certificates"
# Installing a database must not start one.
printf '#!/bin/sh\nexit 101\n' >"$builder/usr/sbin/policy-rc.d"
chmod +x "$builder/usr/sbin/policy-rc.d"
git clone --quiet "$root" "$builder/soroprof"

timed "./run demo && test -s pay.flamegraph.html"
timed ./check
timed scripts/package.sh

say "Using the tarball in a root that has nothing else."
tar -xzf "$builder"/soroprof/packages/soroprof*.tar.gz -C "$user/usr/local" --strip-components=1
cp "$builder/soroprof/build/release/rust/contracts/hot.wasm" "$user/root"
hash=$(grep -oE -m1 '\b[0-9a-f]{64}\b' "$root/README.md")
inside "$user" "cd /root
  PATH=/usr/local/bin:\$PATH
  soroprof demo && test -s pay.flamegraph.html
  soroprof run hot.wasm --protocol-version 27 -- withdraw --amount 2 | grep 'success: 4'
  soroprof debug $hash --ledgers /usr/local/share/doc/soroprof/examples/ledgers | grep exact"
say "It all works from nothing. $folder can be removed."
