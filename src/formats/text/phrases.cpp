#include "formats/text/phrases.h"

#include <fmt/format.h>

#include "base/text.h"
#include "query/cause.h"

namespace soroprof {
namespace {

std::string in_words(const TrialResult& verdict) {
  return verdict.passes() ? "passes" : "fails: " + verdict.failure;
}

// Restoring can be most of a fee, and nothing in the contract's code shows it.
std::string restoration_sentence(const Profile& profile) {
  std::vector<std::string> titles;
  std::uint64_t stroops = 0;
  for (const KeyRecord& record : profile.bill.keys) {
    if (!record.restored) continue;
    titles.push_back(profile.labels.title(record.key));
    stroops += record.fee();
  }
  if (titles.empty() || profile.run.status != Status::success) return "";
  return fmt::format("It restores {}, whose reading, writing and rent take {} of its fee: {}.",
                     counted(titles.size(), "archived entry", "archived entries"),
                     stroops_text(stroops), listed(titles, 4));
}

std::string what_changes(const Risk& risk, const Profile& profile) {
  const std::string key = profile.labels.title(risk.key);
  const std::string time = counted(risk.ledgers, "ledger", "ledgers");
  switch (risk.kind) {
    case RiskKind::expires: return fmt::format("{} expires in {}.", key, time);
    case RiskKind::extends: return fmt::format("In {} the call extends the TTL of {}.", time, key);
    case RiskKind::signature:
      return fmt::format("The signature of {} ends in {}, and must then be made again.",
                         profile.labels.contract(risk.address), time);
    case RiskKind::time_bound:
      return fmt::format("Its time bound ends in {}, and the network then refuses it.",
                         counted(risk.seconds, "second", "seconds"));
    case RiskKind::ledger_bound:
      return fmt::format("Its ledger bound ends in {}, and the network then refuses it.", time);
    case RiskKind::footprint: break;
  }
  return fmt::format(
      "Its keys change with the clock: in {} the call needs {}, and fails with this footprint.",
      time, key);
}

}  // namespace

std::string where_it_ran(const RunInfo& run) {
  if (run.protocol == 0)
    return run.ledger == 0 || run.has_cost()
               ? run.network
               : fmt::format("{}, ledger {}", run.network, run.ledger);
  const std::string place =
      fmt::format("{}, ledger {}, protocol {}", run.network, run.ledger, run.protocol);
  return run.transaction.empty() || run.close_time == 0 ? place
                                                        : place + ", " + utc_time(run.close_time);
}

std::string fidelity_reason(const RunInfo& run) {
  return run.fidelity == Fidelity::exact ? "the chain's figures and result were reproduced"
                                         : run.cause;
}

std::vector<std::string> simulation_sentences(const RunInfo& run) {
  constexpr std::size_t most_keys = 6;
  if (!run.simulation) return {};
  const Simulation& simulation = *run.simulation;
  std::vector<std::string> lines;
  if (!simulation.change.empty())
    lines.push_back(
        fmt::format("It was {} {}.", simulation.is_unsent ? "run" : "replayed", simulation.change));
  if (!simulation.changed_entries.empty()) {
    lines.push_back(fmt::format("These had changed by the time that it was applied: {}.",
                                listed(simulation.changed_entries, most_keys)));
  }
  if (!simulation.guesses_read.empty()) {
    lines.push_back(
        fmt::format("Its outcome is unknown, because it reads what no source shows: {}. What "
                    "follows is its outcome if that guess is right.",
                    listed(simulation.guesses_read, most_keys)));
  }
  if (simulation.as_declared) {
    lines.push_back(fmt::format("As declared, the call {}.", in_words(*simulation.as_declared)));
  }
  if (simulation.needs_signatures) {
    lines.emplace_back(simulation.is_of_new_call()
                           ? "It needs authorisations that it does not carry, or that are unsigned."
                           : "Its signatures do not cover the calls that it now makes.");
  }
  const bool fails_alike =
      simulation.as_declared == simulation.within_limits && !simulation.within_limits.passes();
  lines.push_back(
      fmt::format("Within the network's limits{}, the call {}.",
                  simulation.needs_signatures ? ", and once it is authorised" : "",
                  fails_alike ? "fails in the same way" : in_words(simulation.within_limits)));
  if (!simulation.new_keys.empty()) {
    lines.push_back(fmt::format("Its footprint needs{}: {}.",
                                simulation.as_declared ? " these too" : "",
                                listed(simulation.new_keys, most_keys)));
  }
  if (simulation.is_unsent && simulation.within_limits.passes() && !simulation.needs_signatures &&
      simulation.as_declared && !simulation.as_declared->passes())
    lines.emplace_back("`soroprof simulate --assemble` declares what it needs.");
  if (!simulation.profiled_as_declared && !run.transaction.empty()) {
    lines.push_back(fmt::format(
        "The profile is of the call when it declares {}.",
        simulation.resources.empty() ? "all that the network allows" : "the suggested resources"));
  }
  return lines;
}

std::vector<std::string> caveats(const Profile& profile) {
  const RunInfo& run = profile.run;
  std::vector<std::string> lines = simulation_sentences(run);
  if (std::string restored = restoration_sentence(profile); !restored.empty())
    lines.push_back(std::move(restored));
  if (!run.missing.empty()) lines.push_back("Missing: " + listed(run.missing, 20) + ".");
  if (run.cut_short) {
    lines.emplace_back(
        "The replay was cut short by --max-instructions. The rest of the cost is in the frame 'not "
        "replayed'.");
  }
  if (run.folded) {
    lines.emplace_back(
        "It has too many call paths, so the smallest are summed in frames named 'folded paths'. "
        "The totals are exact, but what is folded counts only for its callers, and not for its own "
        "functions, lines or keys.");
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

std::string site_phrase(const Profile& profile) {
  if (!profile.site) return "";
  const FailureSite& site = *profile.site;
  const std::string& function = profile.tree[site.function].name;
  const std::string place = profile.labels.place(profile.tree[site.at.file], site.at.line);
  if (site.at.line == 0) return fmt::format("somewhere in {}, in {}", function, place);
  return fmt::format("{}, in {}{}", place, function,
                     site.certain ? "" : ", or a check near it that the compiler merged with it");
}

std::string risk_sentence(const Risk& risk, const Profile& profile) {
  std::string text = what_changes(risk, profile);
  if (!risk.effect) return text;
  const auto& [failure, failure_as_declared, result, fee] = *risk.effect;
  if (!failure.empty()) return fmt::format("{} The call then fails: {}.", text, failure);
  if (!result.empty()) text += fmt::format(" The call then returns {}.", result);
  const bool is_archived = risk.kind == RiskKind::expires && risk.key.kind != KeyKind::temporary;
  return fmt::format("{} It then {}needs {}{}.", text, is_archived ? "has to restore it, and " : "",
                     stroops_text(fee),
                     failure_as_declared.empty() ? "" : ", so as declared it fails");
}

std::vector<std::string> log_lines(const Profile& profile) {
  return mapped(profile.run.log, [&](const LoggedLine& line) {
    return fmt::format("{}: {}", profile.labels.contract(line.contract), line.text);
  });
}

std::vector<std::pair<std::string, std::string>> cause_lines(const Profile& profile) {
  const std::optional<Cause> cause = cause_of(profile);
  if (!cause) return {};
  std::vector<std::pair<std::string, std::string>> lines{{"Cause", cause->message}};
  for (const std::string& detail : cause->details) lines.emplace_back("", detail);
  // A post-mortem says where it tripped.
  if (profile.site && profile.run.status != Status::over_budget) {
    lines.emplace_back("Where", site_phrase(profile));
    if (!profile.site->text.empty()) lines.emplace_back("", "  " + profile.site->text);
  }
  if (!cause->remedy.empty()) lines.emplace_back("What to do", cause->remedy);
  return lines;
}

}  // namespace soroprof
