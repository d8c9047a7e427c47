#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/sources.h"
#include "jobs/profiler.h"
#include "report/json_report.h"

namespace soroprof {
namespace {

std::string line_for_terminal(const RunInfo& run) {
  std::string line = fmt::format("{:<10} {:>9} {} {:>12} {}\n", name_of(run.fidelity), run.ledger,
                                 run.transaction, grouped(run.cost.cpu), run.call);
  if (run.fidelity == Fidelity::differs) line += "           " + run.cause + "\n";
  if (run.fidelity == Fidelity::incomplete)
    line += "           missing " + listed(run.missing, 2) + "\n";
  return line;
}

ExitCode verify(const Arguments& arguments) {
  const bool with_functions = arguments.has("--functions");
  const bool as_json = with_functions || arguments.has("--json") || ::isatty(STDOUT_FILENO) == 0;
  SymbolFinder symbols;
  ReplayOptions replay = chosen_replay(arguments);
  replay.thorough = false;
  const Profiler profiler(replay, with_functions ? &symbols : nullptr);
  std::array<std::uint64_t, fidelity_names.size()> counts{};
  std::map<std::uint32_t, std::uint64_t> without_host;
  for_each_call(
      file_sources(arguments),
      [&](FoundCall found) {
        const Trace trace = profiler.past_call(std::move(found.call));
        ++counts.at(index_of(trace.profile.run.fidelity));
        if (!as_json) return write_file("-", line_for_terminal(trace.profile.run));
        Json report =
            with_functions ? full_report(named_profile(trace)) : brief_report(trace.profile);
        report["file"] = found.file.string();
        write_file("-", to_text(report) + "\n");
      },
      [&](std::uint32_t protocol) { ++without_host[protocol]; });

  std::uint64_t calls = 0;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    calls += counts.at(i);
    if (counts.at(i) > 0)
      parts.push_back(fmt::format("{} {}", grouped(counts.at(i)), fidelity_names.at(i)));
  }
  if (calls == 0 && !without_host.empty()) host_info(without_host.begin()->first);
  tell(calls == 0 ? "These ledgers hold no contract calls."
                  : counted(calls, "call", "calls") + ": " + joined(parts, ", ") + ".");
  for (const auto& [protocol, skipped] : without_host) {
    warn(fmt::format("{} left out: there is no host for protocol {}",
                     counted(skipped, "call was", "calls were"), protocol));
  }
  const bool all_exact = counts[index_of(Fidelity::exact)] == calls && without_host.empty();
  const bool failed =
      counts[index_of(Fidelity::differs)] > 0 || (arguments.has("--strict") && !all_exact);
  return failed ? ExitCode::check_failed : ExitCode::done;
}

Command command() {
  return {
      "verify", "Replay every call in some ledgers, and compare with the chain's figures",
      "soroprof verify --ledgers ledgers/ --wasm-dir contracts/",
      ledger_options() + replay_options() +
          Options{{"--json", "", "Print a JSON report a line, as it does into a pipe or a file"},
                  {"--functions", "", "Put the functions in those reports"},
                  {"--strict", "",
                   "Exit with 1 unless every call is exact, not only when one differs"}},
      verify};
}

const Registration registration(30, command);

}  // namespace
}  // namespace soroprof
