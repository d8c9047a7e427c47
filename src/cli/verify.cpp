#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "base/json.h"
#include "base/ordered_work.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/sources.h"
#include "engine/host/host_files.h"
#include "engine/profiler/profiler.h"
#include "formats/json/json_report.h"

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

std::string json_line(const Trace& trace, const Path& file, bool with_functions) {
  Json report = with_functions ? full_report(named_profile(trace)) : brief_report(trace.profile);
  report["file"] = file.string();
  return to_text(report) + "\n";
}

ExitCode verify(const Arguments& arguments) {
  const bool with_functions = arguments.has("--functions");
  const bool as_json = with_functions || arguments.has("--json") || ::isatty(STDOUT_FILENO) == 0;
  ReplayOptions replay = chosen_replay(arguments);
  replay.thorough = false;
  std::array<std::uint64_t, fidelity_names.size()> counts{};
  std::map<std::uint32_t, std::uint64_t> without_host;
  const auto check = [&](FoundCall& found) -> OrderedWork::Sequel {
    thread_local SymbolFinder symbols;
    const Trace trace =
        Profiler(replay, with_functions ? &symbols : nullptr).past_call(std::move(found.call));
    std::string line = as_json ? json_line(trace, found.file, with_functions)
                               : line_for_terminal(trace.profile.run);
    return [&counts, line = std::move(line), fidelity = trace.profile.run.fidelity] {
      ++counts.at(index_of(fidelity));
      write_file("-", line);
    };
  };
  OrderedWork work(arguments.number("--jobs", 1, 1024).value_or(core_count()));
  for_each_call(
      file_sources(arguments),
      [&](FoundCall found) {
        work.add([&check, found = std::move(found)]() mutable { return check(found); });
      },
      [&](std::uint32_t protocol) { ++without_host[protocol]; });
  work.finish();

  std::uint64_t calls = 0;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    calls += counts.at(i);
    if (counts.at(i) > 0)
      parts.push_back(fmt::format("{} {}", grouped(counts.at(i)), fidelity_names.at(i)));
  }
  if (calls == 0 && !without_host.empty()) require_host(without_host.begin()->first);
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

Command verify_command() {
  return {
      "verify", "Replay every call in some ledgers, and compare with the chain's figures",
      "soroprof verify --ledgers ledgers/ --wasm-dir contracts/",
      ledger_options() + replay_options() +
          Options{{"--json", "", "Print a JSON report a line, as it does into a pipe or a file"},
                  {"-j,--jobs", "N", "How many calls to replay at once [one for each core]"},
                  {"--functions", "", "Put the functions in those reports"},
                  {"--strict", "",
                   "Exit with 1 unless every call is exact, not only when one differs"}},
      verify};
}

const Registration verify_registration(30, verify_command);

}  // namespace
}  // namespace soroprof
