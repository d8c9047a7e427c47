# shellcheck shell=bash
# shellcheck disable=SC2154 # environment.sh sets $root and $cache.
# Rust, by rustup. The user's default toolchain stays as it is.

install_rustup() {
  local folder
  folder=$(mktemp -d)
  curl --proto '=https' --tlsv1.2 -sSf -o "$folder/rustup-init.sh" https://static.rust-lang.org/rustup/rustup-init.sh &&
    sh "$folder/rustup-init.sh" -y --no-modify-path --profile minimal &&
    rm -r "$folder"
}

has_contract_target() {
  compgen -G "$(rustc --print sysroot)/lib/rustlib/wasm32v1-none/lib/libcore-*.rlib" >/dev/null
}

install_rust() {
  local oldest
  oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/bridge/Cargo.toml")
  has_toolchain() { is_recent rustc "$oldest" && is_recent cargo "$oldest"; }
  if has_toolchain && has_contract_target; then return; fi
  if ! rustup --version &>/dev/null; then
    say "Installing Rust with rustup, in your home folder."
    RUSTUP_INIT_SKIP_PATH_CHECK=yes quietly "Installing Rust" install_rustup
    hash -r
  fi
  if ! has_toolchain; then
    say "Installing Rust's stable toolchain, since the hosts need $oldest or later."
    quietly "Installing Rust's stable toolchain" rustup toolchain install stable --profile minimal --no-self-update
    export RUSTUP_TOOLCHAIN=stable
    has_toolchain || fail "Rust's stable toolchain does not run. Remove it with: rustup toolchain uninstall stable"
    mkdir -p "$cache"
    echo stable >"$cache/toolchain"
  fi
  if ! has_contract_target; then
    say "Installing Rust's wasm32v1-none target, which contracts are built for."
    # rustup may list a target whose files are gone.
    rustup target remove wasm32v1-none &>/dev/null || true
    quietly "Installing the target" rustup target add wasm32v1-none
  fi
}

install_rust_linters() {
  { cargo clippy --version && cargo fmt --version; } &>/dev/null && return
  say "Installing clippy and rustfmt."
  quietly "Installing clippy and rustfmt" rustup component add clippy rustfmt
}
