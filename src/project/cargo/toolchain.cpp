#include "project/cargo/toolchain.h"

#include "base/error.h"
#include "base/lists.h"
#include "base/process.h"
#include "base/text.h"

namespace soroprof {
namespace {

std::string ask_rustc(const Toolchain& toolchain, const std::vector<std::string>& question) {
  Launch rustc{{environment("RUSTC").value_or("rustc")}, toolchain.variables(), toolchain.folder};
  append(rustc.words, question);
  const Finished asked = run_program(rustc);
  return asked.code == 0 ? std::string(trimmed(asked.output)) : "";
}

// Empty if it does not run.
std::string version_or_nothing(const Toolchain& toolchain) {
  const std::vector<std::string> words = split(ask_rustc(toolchain, {"--version"}), ' ');
  return words.size() < 2 ? "" : words[1];
}

}  // namespace

bool is_rustc_before(const std::string& version, std::uint64_t minor) {
  const std::vector<std::string> figures = split(version, '.');
  if (figures.size() < 3 || figures[0] != "1") return false;
  const std::uint64_t own = parse_unsigned(figures[1]).value_or(UINT64_MAX);
  return own < minor || (own == minor && figures[2].starts_with("0-"));
}

std::string wasm_target_of(const std::string& rustc_version) {
  constexpr std::uint64_t first_with_wasm32v1 = 84;
  return is_rustc_before(rustc_version.substr(0, rustc_version.find('-')), first_with_wasm32v1)
             ? older_wasm_target
             : wasm_target;
}

std::map<std::string, std::string> Toolchain::variables() const {
  if (name.empty()) return {};
  // With no Cargo.lock, Cargo would choose crates that are too new for an old compiler.
  return {{"RUSTUP_TOOLCHAIN", name}, {"CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback"}};
}

std::string Toolchain::version() const {
  if (std::string version = version_or_nothing(*this); !version.empty()) return version;
  throw Error("rustc does not run in " + folder.string(),
              "Its message is above. Install the toolchain that rust-toolchain.toml names.");
}

bool Toolchain::has_target(const std::string& target) const {
  return is_folder(Path(ask_rustc(*this, {"--print=sysroot"})) / "lib/rustlib" / target / "lib");
}

std::optional<Toolchain> installed_toolchain(const Path& folder, const std::string& version) {
  if (!find_program("rustup")) return std::nullopt;
  for (const std::string& line :
       split(run_program({{"rustup", "toolchain", "list"}}).output, '\n')) {
    if (line.empty()) continue;
    if (Toolchain listed{folder, line.substr(0, line.find(' '))};
        version_or_nothing(listed) == version)
      return listed;
  }
  return std::nullopt;
}

}  // namespace soroprof
