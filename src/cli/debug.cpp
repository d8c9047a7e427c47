#include "api/transactions.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"

namespace soroprof {
namespace {

struct DebugCommand : Command {
  PastCallRequest request;
  std::vector<std::string> subjects;
  Output output;

  DebugCommand()
      : Command("debug", "Replay a past transaction, and show where its cost went",
                "soroprof debug --profile HASH --network testnet\n"
                "soroprof debug HASH --wasm new.wasm\n"
                "soroprof debug HASH --ledgers ledgers/ --wasm-dir contracts/") {
    options.list("transaction", "HASH|FILE",
                 "Its hash, a trace, a saved getTransaction reply, or a fixture of Erst's",
                 subjects, Takes::one);
    add_past_call_options(*this, request, Timelines::drawn);
    output.add_options(options);
  }

  ExitCode run() override {
    if (subjects.empty()) take_hashes(request.sources.ledger_files, subjects);
    if (subjects.empty()) {
      throw Error("no transaction was given",
                  request.builds.empty()
                      ? "Give its hash, or a trace that was saved from it."
                      : "Give the hash of one to replay on that build. To call the build by "
                        "itself, use `soroprof run WASM -- FUNCTION`.");
    }
    if (subjects.size() > 1)
      throw Error("several transactions were given",
                  "Give one. `soroprof verify` replays all that some ledgers hold.");
    check_ledger_options(options, request.sources);
    request.sources.replay.spans = output.prepare();
    request.calls = {call_named(subjects[0])};
    output.write(debug_call(request, task));
    return ExitCode::done;
  }
};

const bool has_debug = register_command<DebugCommand>(20);

}  // namespace
}  // namespace soroprof
