#include "workload/tests/hook.h"

#include <embedded/host_before_23_hook.h>
#include <embedded/host_hook.h>
#include <embedded/sdk_hook.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "project/cargo/cargo_config.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t oldest_sdk = 21;
constexpr std::uint64_t newest_sdk = 30;

// Panics name their file, so the copy's paths are shown as the original's.
constexpr std::string_view hooking_wrapper = R"sh(#!/bin/sh
copy=$SOROPROF_HOOKED/$CARGO_CRATE_NAME-$CARGO_PKG_VERSION
case "$*" in *'feature="testutils"'*)
  if [ -d "$copy" ]; then
    for word; do
      shift
      case $word in src/lib.rs | */src/lib.rs) word=$copy/src/lib.rs ;; esac
      set -- "$@" "$word"
    done
    set -- "$@" "--remap-path-prefix=$copy=$CARGO_MANIFEST_DIR"
  fi
esac
exec ${SOROPROF_NEXT_WRAPPER:+"$SOROPROF_NEXT_WRAPPER"} "$@"
)sh";

struct SourceEdit {
  std::string_view from;
  std::string_view to;
};

// Each stays on its line, so that the SDK's panics keep their line numbers.
constexpr SourceEdit sdk_edits[] = {
    {"internal::Env::call(", "soroprof::call("},
    {"internal::Env::try_call(", "soroprof::try_call("},
    {".call_account_contract_check_auth(", ".watch_check_auth("},
    {".set_authorization_entries(", ".soroprof_set_auths("},
    {"InternalContractFunctionSet(contract)",
     "InternalContractFunctionSet(soroprof::Native(contract))"},
    {"with_recording_footprint(recording_footprint)",
     "with_recording_footprint(soroprof::source(recording_footprint))"},
    // Registering an asset makes a call that is not the test's.
    {"let issuer_pk =", "let _setup = soroprof::Setup::begin(); let issuer_pk ="},
    // A snapshot holds the hash of each imported Wasm. Here that is our build, so the user's own
    // snapshot must not be overwritten.
    {"snapshot.write_file(p).unwrap();", "if !p.exists() { snapshot.write_file(p).unwrap(); }"}};

// The first line of the host's `call_constructor`, in src/host/lifecycle.rs from version 22 on.
constexpr SourceEdit constructor_edit{
    "let contract_protocol = self.get_contract_protocol_version(",
    "let _watch = self.soroprof_constructing(crate::xdr::ScAddress::Contract(contract_id.clone()), "
    "&constructor_args); let contract_protocol = self.get_contract_protocol_version("};

std::uint64_t major_version(const ResolvedCrate& crate) {
  return parse_unsigned(split(crate.version, '.').front()).value_or(0);
}

Error cannot_hook(const ResolvedCrate& crate, const std::string& reason) {
  return {fmt::format("the tests use {} {}, which {}", crate.name, crate.version, reason),
          fmt::format("`soroprof test` works with the releases of soroban-sdk {} to {}. With any "
                      "other, write the calls as a scenario, for `soroprof run` and `bench`.",
                      oldest_sdk, newest_sdk)};
}

// Cargo compiles a file again if its date changes.
void keep_current(const Path& file, ByteView text) {
  if (is_file(file) && read_file(file) == text) return;
  fs::create_directories(file.parent_path());
  write_file(file, text);
}

// By their paths in the crate.
using HookedFiles = std::map<Path, std::string>;

void add_module(HookedFiles& files, const Path& parent, const std::string& name,
                std::string_view text) {
  files[parent] += fmt::format("\n#[path = \"{0}.rs\"]\nmod {0};\n", name);
  files["src/" + name + ".rs"] = text;
}

std::string source_of(const ResolvedCrate& crate, const Path& file) {
  if (!is_file(crate.folder / file)) throw cannot_hook(crate, "has no " + file.string());
  return read_file(crate.folder / file);
}

std::string edited(const ResolvedCrate& crate, const Path& file,
                   std::span<const SourceEdit> edits) {
  std::string text = source_of(crate, file);
  for (const auto& [from, to] : edits) {
    if (text.find(from) == std::string::npos)
      throw cannot_hook(
          crate, fmt::format("differs from its release: {} lacks `{}`", file.string(), from));
    text = replaced(text, from, to);
  }
  return text;
}

HookedFiles hooked_sdk(const ResolvedCrate& sdk) {
  if (major_version(sdk) < oldest_sdk || major_version(sdk) > newest_sdk)
    throw cannot_hook(sdk, major_version(sdk) < oldest_sdk ? "is too old" : "is too new");
  HookedFiles files{
      {"src/env.rs", edited(sdk, "src/env.rs", sdk_edits) + "\nuse soroprof::CheckAuth as _;\n"}};
  add_module(files, "src/env.rs", "soroprof", embedded::sdk_hook());
  return files;
}

HookedFiles hooked_host(const ResolvedCrate& host) {
  constexpr std::uint64_t first_with_constructors = 22;
  constexpr std::uint64_t first_with_stored_entries = 23;
  HookedFiles files{{"src/auth.rs", source_of(host, "src/auth.rs")},
                    {"src/storage.rs", replaced(source_of(host, "src/storage.rs"),
                                                ".record_access(", ".soroprof_record_access(")}};
  add_module(files, "src/auth.rs", "soroprof", embedded::host_hook());
  if (major_version(host) >= first_with_constructors)
    files["src/host/lifecycle.rs"] = edited(host, "src/host/lifecycle.rs", {&constructor_edit, 1});
  if (major_version(host) < first_with_stored_entries)
    add_module(files, "src/auth.rs", "soroprof_entries", embedded::host_before_23_hook());
  return files;
}

void copy_crate(const ResolvedCrate& crate, HookedFiles files, const Path& folder) {
  const Path copy = folder / (replaced(crate.name, "-", "_") + "-" + crate.version);
  for (const Path& file : files_under(crate.folder / "src"))
    files.try_emplace(file.lexically_relative(crate.folder), read_file(file));
  for (const auto& [file, text] : files) keep_current(copy / file, text);
  // The source may include what lies beside it.
  for (const fs::directory_entry& entry : fs::directory_iterator(crate.folder)) {
    const Path link = copy / entry.path().filename();
    if (entry.path().filename() == "src") continue;
    fs::remove(link);
    fs::create_symlink(entry, link);
  }
}

}  // namespace

void hook_sdk(const CargoWorkspace& workspace, const std::vector<std::string>& cargo_options,
              const Path& folder) {
  std::vector<ResolvedCrate> crates = resolved_crates(workspace, cargo_options);
  std::erase_if(crates, [](const ResolvedCrate& crate) {
    return std::ranges::count(crate.features, "testutils") == 0;
  });
  if (std::ranges::count(crates, "soroban-sdk", &ResolvedCrate::name) == 0) {
    throw Error("no test in " + workspace.root.string() + " can call a contract",
                "Such tests have soroban-sdk, with its feature \"testutils\", under "
                "[dev-dependencies]. If a feature of yours turns that on, give --features.");
  }
  for (const ResolvedCrate& crate : crates) {
    if (crate.name == "soroban-sdk") copy_crate(crate, hooked_sdk(crate), folder);
  }
  for (const ResolvedCrate& crate : crates) {
    if (crate.name == "soroban-env-host") copy_crate(crate, hooked_host(crate), folder);
  }
  write_script(folder / "rustc-wrapper", hooking_wrapper);
}

void use_hooked_sdk(std::map<std::string, std::string>& variables, const CargoWorkspace& workspace,
                    const Path& folder) {
  add_rustc_wrapper(variables, folder / "rustc-wrapper", workspace);
  variables["SOROPROF_HOOKED"] = folder;
}

}  // namespace soroprof
