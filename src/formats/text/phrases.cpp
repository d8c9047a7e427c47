#include "formats/text/phrases.h"

#include <fmt/format.h>

#include "base/text.h"
#include "query/cause.h"

namespace soroprof {
namespace {

// Restoring can be most of a fee, and nothing in the contract's code shows it.
std::string restoration_sentence(const Profile& profile) {
  std::vector<std::string> titles;
  std::uint64_t stroops = 0;
  for (const KeyRecord& record : profile.bill.keys) {
    if (!record.restored) continue;
    titles.push_back(profile.labels.title(record.key));
    stroops += record.read_fee + record.write_fee + record.rent;
  }
  if (titles.empty() || profile.run.status != Status::success) return "";
  return fmt::format("It restores {}, whose reading, writing and rent take {} of its fee: {}.",
                     counted(titles.size(), "archived entry", "archived entries"),
                     stroops_text(stroops), listed(titles, 4));
}

}  // namespace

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
  const std::string key = profile.labels.title(risk.key);
  const std::string time = counted(risk.ledgers, "ledger", "ledgers");
  std::string text = risk.kind == RiskKind::expires
                         ? fmt::format("{} expires in {}.", key, time)
                         : fmt::format("In {} the call extends the TTL of {}.", time, key);
  if (!risk.effect) return text;
  const auto& [failure, failure_as_declared, result, fee] = *risk.effect;
  if (!failure.empty()) return fmt::format("{} The call then fails: {}.", text, failure);
  if (!result.empty()) text += fmt::format(" The call then returns {}.", result);
  const bool is_archived = risk.kind == RiskKind::expires && risk.key.kind != KeyKind::temporary;
  return fmt::format("{} It then {}needs {}{}.", text, is_archived ? "has to restore it, and " : "",
                     stroops_text(fee),
                     failure_as_declared.empty() ? "" : ", so as declared it fails");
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
