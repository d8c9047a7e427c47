#include "formats/text/advice_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/text/phrases.h"

namespace soroprof {
namespace {

std::string item_text(std::size_t number, const Advice& advice, const std::string& saving,
                      const std::string& scope = "") {
  return fmt::format("  {}. {}{}{}\n     {}\n     {}\n     {}\n", number, advice.title,
                     advice.line.empty() ? "" : ", at " + advice.line, scope, saving,
                     advice.finding, advice.change);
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

std::string advice_text(const Profile& profile, std::size_t items) {
  if (!profile.evidence.gathered) return "";
  const std::vector<Advice> advice = advice_for(profile);
  if (advice.empty())
    return "\nAdvice: nothing that we know how to find is worth changing. None of it reaches 1% of "
           "the CPU or of the fee.\n";
  const std::size_t shown = items == 0 ? advice.size() : std::min(items, advice.size());
  const std::optional<Resource> near = near_limit(profile);
  std::string text = shown < advice.size()
                         ? fmt::format("\nAdvice, the best of {}:\n", advice.size())
                         : fmt::format("\nAdvice, by what it saves of {}:\n",
                                       near ? std::string("the ") + label_of(*near) +
                                                  ", which are near their limit"
                                            : "the fee");
  for (std::size_t i = 0; i < shown; ++i)
    text += item_text(i + 1, advice[i], saving_sentence(advice[i], profile.calls_per_day));
  return text;
}

std::string summed_advice_text(const std::vector<SummedAdvice>& advice, std::size_t items) {
  if (advice.empty()) return "";
  const std::size_t shown = items == 0 ? advice.size() : std::min(items, advice.size());
  std::string text = fmt::format(
      "\nAdvice, summed over all the calls{}:\n",
      shown < advice.size() ? fmt::format(", the best {} of {}", shown, advice.size()) : "");
  for (std::size_t i = 0; i < shown; ++i) {
    const auto& [item, calls] = advice[i];
    text += item_text(i + 1, item, saving_sentence(item),
                      calls == 1 ? " (1 call)"
                                 : fmt::format(" ({} calls, of which the costliest is described)",
                                               grouped(calls)));
  }
  return text;
}

}  // namespace soroprof
