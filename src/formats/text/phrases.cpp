#include "formats/text/phrases.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {

std::string where_it_ran(const RunInfo& run) {
  if (run.protocol == 0) return run.network;
  const std::string place =
      fmt::format("{}, ledger {}, protocol {}", run.network, run.ledger, run.protocol);
  return run.transaction.empty() || run.close_time == 0 ? place
                                                        : place + ", " + utc_time(run.close_time);
}

std::string fidelity_reason(const RunInfo& run) {
  return run.fidelity == Fidelity::exact ? "the chain's figures and result were reproduced"
                                         : run.cause;
}

std::vector<std::string> caveats(const Profile& profile) {
  const RunInfo& run = profile.run;
  std::vector<std::string> lines = simulation_sentences(run);
  if (!run.missing.empty()) lines.push_back("Missing: " + listed(run.missing, 20) + ".");
  if (run.cut_short) {
    lines.emplace_back(
        "The replay was cut short by --max-instructions. The rest of the cost is in the frame 'not "
        "replayed'.");
  }
  if (!run.guessed.empty()) {
    lines.push_back(
        fmt::format("Not shown by any source, and so guessed: {}.", listed(run.guessed, 4)));
  }
  if (!run.default_settings.empty()) {
    lines.push_back(fmt::format("It uses built-in defaults: {}. --settings replaces them.",
                                run.default_settings));
  }
  for (const Diagnostic& note : run.notes) lines.push_back(note.text());
  return lines;
}

}  // namespace soroprof
