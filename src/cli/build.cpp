#include <fmt/format.h>

#include "base/crypto.h"
#include "base/text.h"
#include "cli/local_options.h"
#include "cli/messages.h"

namespace soroprof {
namespace {

ExitCode build(const Arguments& arguments) {
  const Path crate =
      arguments.text("crate").value_or(arguments.text("--manifest-path").value_or("."));
  for (BuiltContract& built : build_crates(chosen_crate(arguments, crate), tell)) {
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

Command command() {
  return {"build", "Build the deployable Wasm, and keep its symbols",
          "soroprof build contracts/token --locked",
          Options{{"crate", "CRATE", "A crate's or a workspace's folder [.]"},
                  {"--manifest-path", "FILE", "The same, as stellar-cli takes it"}} +
              crate_options() +
              Options{{"--out-dir", "DIR", "Copy each Wasm there too"},
                      {"--json", "", "Print a line of JSON for each contract"}},
          build};
}

const Registration registration(50, command);

}  // namespace
}  // namespace soroprof
