#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "workload/what_if/past_request.h"

namespace soroprof {
namespace {

ProfiledCall debug_call(const PastCallRequest& request) {
  SymbolFinder symbols = request.sources.symbols();
  std::vector<Replacement> builds = load_builds(request, symbols);
  const Profiler profiler(request.sources.replay, &symbols);
  // With new builds, the debug builds and their warnings are about those, not the old code.
  SymbolFinder old_symbols;
  PastTransaction past = find_past(builds.empty() ? profiler : Profiler({}, &old_symbols), request,
                                   request.calls.at(0));
  if (!past.view) request.on_traces_alone();
  if (auto changed = what_if(profiler, past, changes_to(past, request, std::move(builds))))
    return std::move(*changed);
  return past.view ? std::move(past.call) : profiler.profile_again(std::move(past.call));
}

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
    options.put_first({"--network", "--ledgers", "--profile", "--json", "--explain"});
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
    output.write(debug_call(request));
    return ExitCode::done;
  }
};

const bool has_debug = register_command<DebugCommand>(Topic::profiling, 40);

}  // namespace
}  // namespace soroprof
