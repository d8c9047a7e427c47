#include "project/cargo/deploy_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "engine/wasm/stack.h"
#include "engine/wasm/stack_shortfall.h"
#include "project/cargo/cargo.h"
#include "project/cargo/cargo_config.h"

namespace soroprof {
namespace {

// Rust's strings have no end mark, so this is as far as the text could be a path.
ByteView path_at(ByteView wasm, std::size_t start) {
  constexpr std::size_t longest = 512;
  const ByteView rest = wasm.substr(start, longest);
  const auto* end = std::ranges::find_if(rest, [](unsigned char byte) { return byte < ' '; });
  const ByteView text = rest.substr(0, static_cast<std::size_t>(end - rest.begin()));
  const std::size_t suffix = text.find(".rs");
  return suffix == ByteView::npos ? text : text.substr(0, suffix + 3);
}

// A short home such as /root may occur in other text, so this lists the paths of what is in it.
std::vector<std::string> starts_of_own_paths() {
  std::vector<std::string> starts{(cargo_home() / "").string()};
  std::error_code unreadable;
  if (const Path home = environment("HOME").value_or(""); home.has_relative_path()) {
    for (const auto& entry : std::filesystem::directory_iterator(home, unreadable))
      starts.push_back(entry.path());
  }
  return starts;
}

}  // namespace

void require_stellar_cli_accepts(const CargoWorkspace& workspace, const CrateOptions& options) {
  const Path manifest = workspace.root / "Cargo.toml";
  // stellar-cli reads only the root manifest, and no default counts. See `check_overflow_checks` in
  // its cmd/soroban-cli/src/commands/contract/build.rs.
  if (options.cli.needs_overflow_checks() &&
      manifest_profile_setting(manifest, options.profile, {"overflow-checks"}) != true)
    throw Error(fmt::format("the profile '{}' does not turn on overflow-checks, so arithmetic "
                            "would wrap silently, and stellar-cli refuses to build it",
                            options.profile),
                fmt::format("Add overflow-checks = true under [profile.{}] in {}.", options.profile,
                            manifest.string()));
  if (const std::string rustc = toolchain_of(workspace, options).version();
      options.cli.refuses_rustc(rustc))
    throw Error("stellar-cli refuses to build contracts with rustc " + rustc,
                "Use 1.84 or later, but not 1.91.0. rust-toolchain.toml can name the version.");
}

std::string home_path_in(ByteView wasm) {
  for (const std::string& start : starts_of_own_paths()) {
    if (const std::size_t at = wasm.find(start); at != ByteView::npos)
      return std::string(path_at(wasm, at));
  }
  // Another user's home shows only as the place of a source file.
  for (const ByteView start : {"/home/", "/Users/"}) {
    for (std::size_t at = wasm.find(start); at != ByteView::npos; at = wasm.find(start, at + 1)) {
      // In src/home/mod.rs, a relative path, it is a module's name.
      const bool is_module = wasm.substr(0, at).ends_with("src");
      if (const ByteView path = path_at(wasm, at);
          !is_module && path.ends_with(".rs") && path.find("/src/") != ByteView::npos)
        return std::string(path);
    }
  }
  return "";
}

void require_no_home_path(ByteView wasm, const CargoWorkspace& workspace,
                          const CargoPackage& package) {
  const std::string path = home_path_in(wasm);
  if (path.empty()) return;
  std::string remedy =
      "If it comes from env!, use a relative path. If it is the place of a panic, add "
      "--remap-path-prefix=FOLDER= for that folder to CARGO_BUILD_RUSTFLAGS.";
  if (path.starts_with((cargo_home() / "registry/src").string())) {
    const std::vector<std::string> files = configs_with_stack_flag(workspace);
    remedy =
        "stellar-cli removes such paths with a flag under [build], which Cargo ignores when "
        "RUSTFLAGS or a target's rustflags are set. " +
        (files.empty() ? "Move yours to [build] in .cargo/config.toml."
                       : "Remove the -zstack-size in " + listed(files) +
                             ", and run `soroprof optimize --apply`, which sets it in build.rs.");
  }
  throw Error(fmt::format("the Wasm of {} holds a path in a home folder, which deploying it would "
                          "publish: {}",
                          package.name, clipped(printable(path), 200)),
              remedy);
}

void require_enough_stack(const wasm::Module& module, const CargoPackage& package) {
  const auto shortfall = wasm::stack_shortfall(module, package.name);
  if (!shortfall) return;
  if (shortfall->is_certain) throw Error(shortfall->cause, shortfall->remedy);
  const std::uint64_t size = wasm::stack_size_of(module);
  if (package.accepted_stack_size == size) return;
  throw Error(shortfall->cause,
              fmt::format("{} If you know that it is enough, add {} = {} under "
                          "[package.metadata.soroprof] in {}.",
                          shortfall->remedy, accepted_stack_key, size, package.manifest.string()));
}

}  // namespace soroprof
