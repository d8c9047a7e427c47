#include "cli/command.h"

#include <map>

namespace soroprof {
namespace {

auto& registry() {
  static std::multimap<int, Command& (*)()> by_rank;
  return by_rank;
}

}  // namespace

bool register_command(int rank, Command& (*make)()) noexcept {
  registry().emplace(rank, make);
  return true;
}

Commands registered_commands() {
  Commands commands;
  for (const auto& [rank, make] : registry()) commands.emplace_back(make());
  return commands;
}

std::vector<Refusal> erst_refusals() {
  const char* past_time =
      "A replay uses its ledger's own time. A scenario of `soroprof run` can set the clock.";
  const char* prices = "Prices come from the network's settings: give others with --settings.";
  const char* waiting = "Run the command again once the transaction is in a ledger.";
  const char* reloading =
      "Run `soroprof run` again after each build, by hand or with a file watcher.";
  const char* telemetry =
      "soroprof sends no telemetry. --profile-format pprof writes a file that other tools read.";
  return {
      {"--args", "Call a function with `soroprof run WASM -- FUNCTION --NAME VALUE`."},
      {"--snapshot", "Give ledger entries with --state."},
      {"--snapshots", "A trace can be run again from its start: save one with --generate-trace."},
      {"--compare-network", "Run the command once for each --network."},
      {"--timestamp", past_time},
      {"--window", past_time},
      {"--mock-time", past_time},
      {"--mock-base-fee", prices},
      {"--mock-gas-price", prices},
      {"--watch", waiting},
      {"--watch-timeout", waiting},
      {"--hot-reload", reloading},
      {"--hot-reload-interval", reloading},
      {"--export-svg", "Use --profile-format svg -o FILE."},
      {"--theme", "Pages and images follow the system's theme."},
      {"--demo", "Use `soroprof demo`."},
      {"--tracing", telemetry},
      {"--otlp-url", telemetry},
      {"--out-json", "Use --json, and send standard output to the file."},
  };
}

}  // namespace soroprof
