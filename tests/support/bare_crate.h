// A contract that has the SDK's sections and not the SDK, so that each build takes a moment.
#pragma once

#include "base/text.h"
#include "support/contracts.h"

namespace soroprof::test {

inline constexpr const char* bare_contract = R"(#![no_std]
use core::hint::black_box;
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { core::arch::wasm32::unreachable() }
#[link_section = "contractenvmetav0"]
pub static PROTOCOL: [u8; 12] = [0, 0, 0, 0, 0, 0, 0, 23, 0, 0, 0, 0];
#[link_section = "contractmetav0"]
pub static META: [u8; 24] = *b"\0\0\0\0\0\0\0\x08rssdkver\0\0\0\x0227\0\0";

fn mix(a: u32, b: u32) -> u32 { (a ^ b.rotate_left(5)).wrapping_mul(31) ^ (a >> 3) ^ (b >> 7) }
#[no_mangle]
pub fn go() -> u64 {
    let items = black_box([7u32; 500]);
    let sum = items.iter().fold(0, |sum, item| mix(mix(sum, *item), mix(*item, sum)));
    u64::from(sum) << 32 | 4
}
#[no_mangle]
pub fn never_called() -> u64 { black_box(black_box([1u8; 9000]).len() as u64) << 32 | 4 }
)";

inline std::string bare_manifest(const std::string& name, const std::string& type = "cdylib") {
  return "[package]\nname = '" + name +
         "'\nversion = '0.1.0'\nedition = '2021'\n[lib]\ncrate-type = ['" + type + "']\n";
}

// The crate `bare`, and a scenario that calls its `go`.
inline void write_bare_workspace(Cli& cli) {
  allow_builds(cli);
  cli.environment["CARGO_TARGET_DIR"] = cli.path("target");
  cli.write("Cargo.toml",
            bare_manifest("bare") +
                "\n# Ours.\n[profile.release]\nopt-level = 'z' # small\noverflow-checks = "
                "true\npanic = 'abort'\nstrip = 'symbols'\nlto = true\ncodegen-units = 1\n");
  cli.write("src/lib.rs", bare_contract);
  cli.write("soroprof.toml",
            "[contracts.bare]\ncrate = '.'\n[[calls]]\nname = 'go'\ncontract = 'bare'\nfunction = "
            "'go'\n");
}

inline void append_to(const Cli& cli, const Path& file, const std::string& text) {
  cli.write(file, cli.read(file) + text + "\n");
}

inline void replace_in(const Cli& cli, const Path& file, const std::string& from,
                       const std::string& to) {
  if (cli.read(file).find(from) == std::string::npos) throw Malformed("there is no " + from);
  cli.write(file, replaced(cli.read(file), from, to));
}

// Adds a function that returns `expression`, as a u32.
inline void add_function(const Cli& cli, const std::string& name, const std::string& expression) {
  append_to(cli, "src/lib.rs",
            "#[no_mangle] #[allow(unexpected_cfgs)] pub fn " + name + "() -> u64 { ((" +
                expression + ") as u64) << 32 | 4 }");
}

}  // namespace soroprof::test
