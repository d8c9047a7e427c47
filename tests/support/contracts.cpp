#include "support/contracts.h"

#include "base/process.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

Path build_cache() { return environment("SOROPROF_BUILD_CACHE").value_or(cache_folder()); }

}  // namespace

Path debug_build(const std::string& crate) {
  return this_program().parent_path() / "rust/contracts" / (crate + ".wasm");
}

Path crate_folder(const std::string& crate) { return source_folder() / "tests/contracts" / crate; }

std::uint32_t line_marked(const std::string& crate, const std::string& comment) {
  std::uint32_t number = 0;
  for (const std::string& line : split(read_file(crate_folder(crate) / "src/lib.rs"), '\n')) {
    ++number;
    if (line.ends_with("// " + comment)) return number;
  }
  throw std::invalid_argument("no line is marked " + comment);
}

Path wasm_opt() { return build_cache() / "binaryen/node_modules/binaryen/bin/wasm-opt"; }

void allow_builds(Cli& cli) {
  cli.environment["CARGO_TARGET_DIR"] = build_cache() / "cargo";
  cli.environment["CARGO_NET_OFFLINE"] = "true";
  // The native host compiles much sooner with no debug information.
  cli.environment["CARGO_PROFILE_DEV_DEBUG"] = "false";
  cli.environment["SOROPROF_WASM_OPT"] = wasm_opt();
}

}  // namespace soroprof::test
