#include <fmt/format.h>

#include "base/crypto.h"
#include "base/text.h"
#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "cli/run_world.h"
#include "features/cargo/match_build.h"
#include "state/sandbox/sandbox.h"

namespace soroprof {
namespace {

Bytes deployed_code(Arguments arguments) {
  const std::string subject = arguments.text("--match").value();
  if (std::error_code ignored;
      std::filesystem::exists(subject, ignored) || subject.ends_with(".wasm"))
    return read_file(subject);
  arguments.values["--id"] = {subject};
  Scenario scenario{.contracts = {{.id = subject}}};
  const RunWorld start(arguments, scenario);
  const World& world = start.world();
  Bytes wasm =
      Sandbox(world.ledger, world.settings, world.entries).wasm_at(scenario.contracts[0].id);
  if (wasm.empty())
    throw Error(subject + " is an asset contract, which has no Wasm",
                "Give a contract that was built from source.");
  return wasm;
}

ExitCode match(const Arguments& arguments, const CrateOptions& crate) {
  const BuildMatch found = match_build(deployed_code(arguments), crate, tell);
  const std::string package = printable(found.nearest.package);
  std::string text =
      found.same_code
          ? fmt::format(
                "Match: {} builds the deployed code{}. Its profiles now have source lines.\n",
                package, found.optimized ? "" : ", without wasm-opt")
          : fmt::format("No match. The nearest is {}:\n  {}\n", package,
                        joined(found.differences, "\n  "));
  if (arguments.has("--json"))
    text = to_text({{"match", found.same_code},
                    {"package", package},
                    {"optimized", found.optimized},
                    {"differences", found.differences}}) +
           "\n";
  write_file("-", text);
  return found.same_code ? ExitCode::done : ExitCode::check_failed;
}

ExitCode build(Arguments arguments) {
  if (arguments.has("--profile")) arguments.values["--cargo-profile"] = arguments.all("--profile");
  const Path crate =
      arguments.text("crate").value_or(arguments.text("--manifest-path").value_or("."));
  CrateOptions options = chosen_crate(arguments, crate);
  if (arguments.has("--match")) return match(arguments, options);
  options.writes_target = true;
  for (BuiltContract& built : build_crates(options, tell)) {
    if (const auto folder = arguments.text("--out-dir")) {
      std::filesystem::create_directories(*folder);
      built.file = *folder / built.file.filename();
      write_file(built.file, built.wasm);
    }
    const std::string hash = to_hex(sha256(built.wasm));
    const Json json{{"package", built.package},
                    {"wasm", built.file.string()},
                    {"hash", hash},
                    {"bytes", built.wasm.size()},
                    {"symbols", built.symbols.string()}};
    write_file("-",
               arguments.has("--json")
                   ? to_text(json) + "\n"
                   : fmt::format("Built: {}\n  {} bytes, hash {}\n  Profiles of this code now have "
                                 "source lines.\n",
                                 printable(built.file.string()), grouped(built.wasm.size()), hash));
  }
  return ExitCode::done;
}

Command build_command() {
  return {
      "build", "Build the deployable Wasm, and keep its symbols",
      "soroprof build contracts/token --locked\nsoroprof build --match CDLZ…CYSC --network testnet",
      Options{{"crate", "CRATE", "A crate's or a workspace's folder [.]"},
              {"--manifest-path", "FILE", "The same, as stellar-cli takes it"}} +
          crate_options() +
          Options{
              {"--profile", "NAME", "The Cargo profile, as stellar-cli takes it"},
              {"--out-dir", "DIR", "Copy each Wasm there too"},
              {"--json", "", "Print a line of JSON for each contract"},
              {"--match", "ADDRESS|WASM",
               "Check that the build is this deployed code, or say what differs"},
              {"--state", "FILE", "A snapshot to find that address in, in place of a network"}} +
          network_name_options() + server_options(),
      build};
}

const Registration build_registration(50, build_command);

}  // namespace
}  // namespace soroprof
