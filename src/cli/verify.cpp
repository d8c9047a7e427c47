#include "tools/verify/verify.h"

#include <unistd.h>

#include "base/files.h"
#include "base/json_fwd.h"
#include "cli/command.h"
#include "cli/source_options.h"
#include "engine/profiler/profiler.h"
#include "formats/json/json_report.h"
#include "model/run_info.h"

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

struct VerifyCommand : Command {
  VerifyRequest request;
  bool as_json = false;
  bool is_strict = false;

  VerifyCommand()
      : Command("verify", "Replay every call in some ledgers, and compare with the chain's figures",
                "soroprof verify --ledgers ledgers/ --wasm-dir contracts/") {
    add_ledger_file_options(options, request.sources);
    add_ledger_range_option(options, request.sources);
    add_server_options(options, request.sources.network);
    add_replay_options(options, request.sources, Timelines::none);
    options.flag("--json", "Print a JSON report a line, as it does into a pipe or a file", as_json);
    options.number("-j,--jobs", "N", "How many calls to replay at once [one for each core]",
                   request.threads, 1, 1024U);
    options.flag("--functions", "Put the functions in those reports", request.with_symbols);
    options.flag("--strict", "Exit with 1 unless every call is exact, not only when one differs",
                 is_strict);
    options.put_first({"--ledgers", "--lake"});
  }

  ExitCode run() override {
    check_ledger_options(options, request.sources);
    as_json = as_json || request.with_symbols || ::isatty(STDOUT_FILENO) == 0;
    request.describe = [this](const ProfiledCall& call, const Path& file) {
      if (!as_json) return line_for_terminal(call.profile.run);
      Json report = (request.with_symbols ? full_report : brief_report)(profile_of(call));
      report["file"] = file.string();
      return to_text(report) + "\n";
    };
    request.deliver = [](const std::string& line) { write_file("-", line); };
    const auto [counts, without_host] = verify_ledgers(request);

    std::uint64_t calls = 0;
    std::vector<std::string> parts;
    for (const auto& [fidelity, count] : counts) {
      calls += count;
      parts.push_back(fmt::format("{} {}", grouped(count), name_of(fidelity)));
    }
    tell(calls == 0 ? "These ledgers hold no contract calls."
                    : counted(calls, "call", "calls") + ": " + joined(parts, ", ") + ".");
    warn_of_missing_hosts(without_host);
    const bool all_exact = counts.size() == counts.count(Fidelity::exact) && without_host.empty();
    return exit_code(!counts.contains(Fidelity::differs) && (all_exact || !is_strict));
  }
};

const bool has_verify = register_command<VerifyCommand>(Topic::monitoring, 40);

}  // namespace
}  // namespace soroprof
