#include "base/crypto.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/source_options.h"
#include "ledger/sandbox/sandbox.h"
#include "project/cargo/match_build.h"
#include "project/cargo/toolchain.h"
#include "workload/scenario/starting_ledger.h"

namespace soroprof {
namespace {

bool is_wasm_file(const std::string& deployed) {
  return is_present(deployed) || deployed.ends_with(".wasm");
}

// Leaves each Wasm where stellar-cli would, and a copy in `out_folder`.
std::vector<BuiltContract> build_contracts(CrateOptions crate,
                                           const std::optional<Path>& out_folder) {
  crate.writes_target = true;
  std::vector<BuiltContract> contracts = build_crates(crate);
  if (!out_folder) return contracts;
  std::filesystem::create_directories(*out_folder);
  for (BuiltContract& built : contracts) {
    built.file = *out_folder / built.file.filename();
    write_file(built.file, built.wasm);
  }
  return contracts;
}

// `deployed` is a Wasm file, or a contract's address or alias.
BuildMatch match_deployed(const CrateOptions& crate, const std::string& deployed,
                          const Sources& sources) {
  if (is_wasm_file(deployed)) return match_build(read_file(deployed), crate);
  Scenario scenario{.contracts = {{.id = deployed}}};
  const LedgerView view = starting_ledger(scenario, sources, true);
  const Bytes wasm = Sandbox(view).wasm_at(scenario.contracts[0].id);
  if (wasm.empty())
    throw Error(deployed + " is an asset contract, which has no Wasm",
                "Give a contract that was built from source.");
  return match_build(wasm, crate);
}

std::string match_text(const BuildMatch& found, bool as_json) {
  const std::string package = printable(found.nearest.package);
  if (as_json)
    return to_text({{"match", found.same_code},
                    {"package", package},
                    {"optimized", found.optimized},
                    {"rustc", found.rustc},
                    {"target", found.target},
                    {"differences", found.differences}}) +
           "\n";
  if (!found.same_code)
    return fmt::format("No match. The nearest is {}:\n  {}\n", package,
                       joined(found.differences, "\n  "));
  return fmt::format(
      "Match: {} builds the deployed code, with rustc {} for {}{}. Its profiles now have source "
      "lines.\n",
      package, printable(found.rustc), found.target, found.optimized ? "" : ", without wasm-opt");
}

std::string built_text(const BuiltContract& built, bool as_json) {
  const std::string hash = to_hex(sha256(built.wasm));
  if (as_json)
    return to_text({{"package", built.package},
                    {"wasm", built.file.string()},
                    {"hash", hash},
                    {"bytes", built.wasm.size()},
                    {"symbols", built.symbols.string()}}) +
           "\n";
  return fmt::format(
      "Built: {}\n  {} bytes, hash {}\n  Profiles of this code now have source lines.\n",
      printable(built.file.string()), grouped(built.wasm.size()), hash);
}

struct BuildCommand : Command {
  BuildRequest build;
  std::optional<Path> folder;
  std::optional<Path> manifest;
  std::string target;
  std::optional<Path> out_folder;
  bool as_json = false;
  std::optional<std::string> deployed;
  Sources sources;

  BuildCommand()
      : Command("build", "Build the deployable Wasm, and keep its symbols",
                "soroprof build contracts/token --locked\nsoroprof build --match CDLZ…CYSC "
                "--network testnet") {
    options.text("crate", "CRATE", "A crate's or a workspace's folder [.]", folder);
    options.text("--manifest-path", "FILE", "The same, as stellar-cli takes it", manifest);
    add_build_options(options, build);
    options.text("--profile", "NAME", "The Cargo profile, as stellar-cli takes it", build.profile);
    options.text("--target", "TARGET",
                 "wasm32v1-none or wasm32-unknown-unknown [the one that stellar-cli chooses]",
                 target);
    options.text("--out-dir", "DIR", "Copy each Wasm there too", out_folder);
    options.flag("--json", "Print a line of JSON for each contract", as_json);
    options.text("--match", "ADDRESS|WASM",
                 "Check that the build is this deployed code, or say what differs", deployed);
    options.text("--state", "FILE", "A snapshot to find that address in, in place of a network",
                 sources.ledger.state);
    add_network_name_options(options, sources.network);
    add_server_options(options, sources.network);
  }

  ExitCode run() override {
    refuse_idle_options();
    CrateOptions crate = build.for_crate(folder.value_or(manifest.value_or(".")));
    crate.target = target;
    if (deployed) {
      const BuildMatch found = match_deployed(crate, *deployed, sources);
      write_file("-", match_text(found, as_json));
      return exit_code(found.same_code);
    }
    for (const BuiltContract& built : build_contracts(crate, out_folder))
      write_file("-", built_text(built, as_json));
    return ExitCode::done;
  }

 private:
  void refuse_idle_options() const {
    if (folder && manifest)
      throw Error("both a crate and --manifest-path were given", "Give one of them.");
    if (!target.empty() && target != wasm_target && target != older_wasm_target)
      throw Error(fmt::format("--target cannot be '{}'", target),
                  fmt::format("Give {} or {}.", wasm_target, older_wasm_target));
    if (options.has("--profile"))
      options.refuse({"--cargo-profile"}, "with --profile", "Give one of them.");
    if (!deployed || is_wasm_file(*deployed)) {
      const char* when = "without an address to find";
      const char* remedy = "Leave it out, or give --match ADDRESS.";
      options.refuse({"--state"}, when, remedy);
      for (const OptionGroup group : {OptionGroup::network_name, OptionGroup::server})
        options.refuse(group, when, remedy);
    }
    if (sources.ledger.state)
      options.refuse(OptionGroup::server, "where no server is asked", "Leave it out, or --state.");
    if (!deployed) return;
    options.refuse({"--out-dir"}, "with --match, which writes no Wasm",
                   "Build again without --match.");
    options.refuse({"--optimize", "--no-optimize"},
                   "with --match, which sees from the deployed code whether to run wasm-opt",
                   "Leave it out.");
    options.refuse({"--meta"}, "with --match, which compares only the code", "Leave it out.");
  }
};

const bool has_build = register_command<BuildCommand>(Topic::setup, 10);

}  // namespace
}  // namespace soroprof
