#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/ordered_work.h"
#include "cli/command.h"
#include "cli/source_options.h"
#include "formats/json/json_report.h"
#include "ledger/history/reproduce.h"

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
  HistorySources sources;
  std::size_t threads = core_count();
  bool with_symbols = false;
  bool as_json = false;
  bool is_strict = false;
  std::map<Fidelity, std::uint64_t> counts;

  VerifyCommand()
      : Command("verify", "Replay every call in some ledgers, and compare with the chain's figures",
                "soroprof verify --ledgers ledgers/ --wasm-dir contracts/") {
    add_ledger_file_options(options, sources);
    add_ledger_range_option(options, sources);
    add_server_options(options, sources.network);
    add_replay_options(options, sources, Timelines::none);
    options.flag("--json", "Print a JSON report a line, as it does into a pipe or a file", as_json);
    options.number("-j,--jobs", "N", "How many calls to replay at once [one for each core]",
                   threads, 1, 1024U);
    options.flag("--functions", "Put the functions in those reports", with_symbols);
    options.flag("--strict", "Exit with 1 unless every call is exact, not only when one differs",
                 is_strict);
    options.put_first({"--ledgers", "--lake"});
  }

  // This runs on any thread. What it returns runs on the main one, in the order of the calls.
  OrderedWork::Sequel check(RecordedCall& recorded) {
    thread_local SymbolFinder symbols = with_symbols ? sources.symbols(true) : SymbolFinder();
    const Profiler profiler(sources.quick_replay(), with_symbols ? &symbols : nullptr);
    const ProfiledCall call = profile_past_call(profiler, recorded.rebuilt());
    return [this, fidelity = call.profile.run.fidelity,
            line = as_json ? json_line(call, recorded.file) : line_for_terminal(call.profile.run)] {
      ++counts[fidelity];
      write_file("-", line);
    };
  }

  [[nodiscard]] std::string json_line(const ProfiledCall& call, const Path& file) const {
    Json report = (with_symbols ? full_report : brief_report)(profile_of(call));
    report["file"] = file.string();
    return to_text(report) + "\n";
  }

  ExitCode run() override {
    check_ledger_options(options, sources);
    if (!sources.has_ledgers())
      throw Error(
          "no ledgers were given",
          "Name LedgerCloseMeta files, or a folder of them, with --ledgers, or give --lake.");
    as_json = as_json || with_symbols || ::isatty(STDOUT_FILENO) == 0;
    OrderedWork work(threads);
    const auto take = [&](const auto& call) { work.add([this, call] { return check(*call); }); };
    std::map<std::uint32_t, std::uint64_t> without_host;
    const auto skip = [&](std::uint32_t protocol) { ++without_host[protocol]; };
    open_history(sources)->for_each_call({every_call, take, skip});
    work.finish();
    if (counts.empty() && !without_host.empty()) require_host(without_host.begin()->first);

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
