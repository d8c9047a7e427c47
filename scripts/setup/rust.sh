# shellcheck shell=bash
# shellcheck disable=SC2154 # environment.sh sets $root and $cache.
# Rust, by rustup. The user's default toolchain stays as it is.

# What is installed where there is no Rust that will do. A fixed version builds the same tomorrow.
tested_rust=1.95.0

install_rustup() {
  local folder
  folder=$(mktemp -d)
  curl --proto '=https' --tlsv1.2 -sSf -o "$folder/rustup-init.sh" https://static.rust-lang.org/rustup/rustup-init.sh &&
    sh "$folder/rustup-init.sh" -y --no-modify-path --profile minimal --default-toolchain $tested_rust &&
    rm -r "$folder"
}

has_contract_target() {
  compgen -G "$(rustc --print sysroot)/lib/rustlib/wasm32v1-none/lib/libcore-*.rlib" >/dev/null
}

add_contract_target() {
  has_contract_target && return
  # rustup may list a target whose files are gone.
  rustup target remove wasm32v1-none &>/dev/null || true
  rustup target add wasm32v1-none && has_contract_target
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
  if has_toolchain; then
    say "Installing Rust's wasm32v1-none target, which contracts are built for."
    if add_contract_target &>/dev/null; then return; fi
  fi
  say "Installing Rust $tested_rust, since the build needs $oldest or later with the wasm32v1-none target."
  quietly "Installing Rust $tested_rust" rustup toolchain install $tested_rust --profile minimal --no-self-update
  export RUSTUP_TOOLCHAIN=$tested_rust
  has_toolchain || fail "Rust $tested_rust does not run. Remove it with: rustup toolchain uninstall $tested_rust"
  quietly "Installing the wasm32v1-none target" add_contract_target
  mkdir -p "$cache"
  echo $tested_rust >"$cache/toolchain"
}

install_rust_linters() {
  { cargo clippy --version && cargo fmt --version; } &>/dev/null && return
  say "Installing clippy and rustfmt."
  quietly "Installing clippy and rustfmt" rustup component add clippy rustfmt
}
