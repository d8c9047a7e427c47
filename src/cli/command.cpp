#include "cli/command.h"

#include <cstdio>
#include <map>

#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

void print_line(std::string_view line) {
  // A failure to write to standard error is ignored, since there is nowhere to report it.
  static_cast<void>(std::fputs((printable(line) + "\n").c_str(), stderr));
}

auto& registry() {
  static std::multimap<std::pair<Topic, int>, Command& (*)()> in_order;
  return in_order;
}

}  // namespace

bool register_command(Topic topic, int rank, Command& (*make)()) noexcept {
  registry().emplace(std::pair(topic, rank), make);
  return true;
}

Commands registered_commands() {
  return mapped(registry(), [](const auto& entry) {
    Command& command = entry.second();
    command.topic = entry.first.first;
    return std::ref(command);
  });
}

std::vector<Refusal> erst_refusals() {
  const char* past_time =
      "Give the ledger's time with --timestamp, in `soroprof debug` or `soroprof simulate`.";
  const char* prices = "Prices come from the network's settings: give others with --settings.";
  const char* waiting = "Run the command again once the transaction is in a ledger.";
  const char* reloading = "`soroprof run --watch` runs a local call again at each save.";
  const char* telemetry =
      "soroprof sends no telemetry. --profile-format pprof writes a file that other tools read.";
  return {
      {"--args", "Call a function with `soroprof run WASM -- FUNCTION --NAME VALUE`."},
      {"--snapshot", "Give ledger entries with --state."},
      {"--snapshots", "A trace can be run again from its start: save one with --generate-trace."},
      {"--compare-network", "Run the command once for each --network."},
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

void print(const Document& report, bool as_markdown) {
  write_file("-", as_markdown ? report.markdown() : report.text());
}

void print_json(const Json& report) { write_file("-", to_text(report, 2) + "\n"); }

void print_message(MessageKind kind, std::string_view line, bool with_details) {
  if (kind == MessageKind::detail && !with_details) return;
  if (kind != MessageKind::warning) return print_line(line);
  const std::vector<std::string> lines = split(line, '\n');
  for (const std::string& each : lines)
    print_line((&each == lines.data() ? "warning: " : "  ") + each);
}

void report_error(const Error& error) {
  print_line(std::string("error: ") + error.what());
  for (const std::string& line : split(error.remedy, '\n')) print_line("  " + line);
}

}  // namespace soroprof
