#include "api/builds.h"
#include "base/crypto.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/source_options.h"
#include "features/cargo/match_build.h"

namespace soroprof {
namespace {

std::string match_text(const BuildMatch& found, bool as_json) {
  const std::string package = printable(found.nearest.package);
  if (as_json)
    return to_text({{"match", found.same_code},
                    {"package", package},
                    {"optimized", found.optimized},
                    {"differences", found.differences}}) +
           "\n";
  if (!found.same_code)
    return fmt::format("No match. The nearest is {}:\n  {}\n", package,
                       joined(found.differences, "\n  "));
  return fmt::format("Match: {} builds the deployed code{}. Its profiles now have source lines.\n",
                     package, found.optimized ? "" : ", without wasm-opt");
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
  Path crate = ".";
  std::optional<Path> out_folder;
  bool as_json = false;
  std::optional<std::string> deployed;
  Sources sources;

  BuildCommand()
      : Command("build", "Build the deployable Wasm, and keep its symbols",
                "soroprof build contracts/token --locked\nsoroprof build --match CDLZ…CYSC "
                "--network testnet") {
    options.text("crate", "CRATE", "A crate's or a workspace's folder [.]", crate);
    options.text("--manifest-path", "FILE", "The same, as stellar-cli takes it", crate);
    add_build_options(options, build);
    options.text("--profile", "NAME", "The Cargo profile, as stellar-cli takes it", build.profile);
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
    if (deployed) {
      const BuildMatch found = match_deployed(build.for_crate(crate), *deployed, sources, task);
      write_file("-", match_text(found, as_json));
      return exit_code(found.same_code);
    }
    for (const BuiltContract& built : build_contracts(build.for_crate(crate), out_folder, task))
      write_file("-", built_text(built, as_json));
    return ExitCode::done;
  }
};

const bool has_build = register_command<BuildCommand>(50);

}  // namespace
}  // namespace soroprof
