#include "formats/text/advice_text.h"

#include <fmt/format.h>

#include "base/lists.h"
#include "formats/text/phrases.h"

namespace soroprof {
namespace {

Lines advice_item(const Advice& advice, std::uint64_t calls_per_day,
                  const std::string& scope = "") {
  return {advice.title + (advice.line.empty() ? "" : ", at " + advice.line) + scope,
          saving_sentence(advice, calls_per_day), advice.finding, advice.change};
}

Lines summed_item(const SummedAdvice& item) {
  return advice_item(
      item.advice, 0,
      item.calls == 1
          ? " (1 call)"
          : fmt::format(" ({} calls, of which the costliest is described)", grouped(item.calls)));
}

}  // namespace

std::string saving_sentence(const Advice& advice, std::uint64_t calls_per_day) {
  std::string fee = counted(advice.stroops, "stroop", "stroops");
  if (calls_per_day > 0)
    fee += fmt::format(" ({:.4g} XLM a day)", xlm_per_day(advice.stroops, calls_per_day));
  std::vector<std::string> parts{fee};
  for (const auto& [resource, amount] : advice.resources) {
    // Nearly every change frees a few bytes of memory.
    constexpr std::uint64_t notable_memory = 65'536;
    if (resource == Resource::cpu || resource == advice.limit ||
        (resource == Resource::memory && amount >= notable_memory))
      parts.push_back(grouped(amount) + " " + label_of(resource));
  }
  std::string sentence = fmt::format(
      "Saves {} ({}), which helps {}.", joined(parts, ", "), advice.basis(),
      advice.limit ? std::string("the limit on ") + label_of(*advice.limit) : "the fee");
  if (advice.shared_cpu * 10 > advice.saved(Resource::cpu))
    sentence += fmt::format(" By itself it saves {} more instructions, which other advice counts.",
                            grouped(advice.shared_cpu));
  if (advice.changes_layout)
    sentence += " It changes the storage layout, so it does not suit a deployed contract.";
  return sentence;
}

Document advice_report(const Profile& profile, std::size_t most) {
  Document report;
  if (!profile.evidence.gathered) return report;
  const std::vector<Advice> advice = advice_for(profile);
  if (advice.empty()) {
    report.paragraph(
        {"Advice: nothing that we know how to find is worth changing. None of it reaches 1% of the "
         "CPU or of the fee."});
    return report;
  }
  const auto shown = top_of(advice, most);
  const std::optional<Resource> near = near_limit(profile);
  const std::string goal =
      near ? fmt::format("the {}, which are near their limit", label_of(*near)) : "the fee";
  report.numbered_list(
      shown.size() < advice.size() ? fmt::format("Advice, the best of {}:", advice.size())
                                   : fmt::format("Advice, by what it saves of {}:", goal),
      mapped(shown, [&](const Advice& each) { return advice_item(each, profile.calls_per_day); }));
  return report;
}

Document summed_advice_report(const std::vector<SummedAdvice>& advice, std::size_t most) {
  Document report;
  if (advice.empty()) return report;
  const auto shown = top_of(advice, most);
  const std::string part = shown.size() < advice.size()
                               ? fmt::format(", the best {} of {}", shown.size(), advice.size())
                               : "";
  report.numbered_list("Advice, summed over all the calls" + part + ":",
                       mapped(shown, summed_item));
  return report;
}

}  // namespace soroprof
