#include "formats/text/advice_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.h"
#include "model/rate.h"

namespace soroprof {
namespace {

std::string xlm_phrase(double stroops) {
  return in_xlm(static_cast<std::uint64_t>(std::llround(std::abs(stroops)))) + " XLM";
}

std::string saving_of_one_call(const Advice& advice) {
  std::vector<std::string> parts{counted(advice.stroops, "stroop", "stroops")};
  for (const auto& [resource, amount] : advice.resources) {
    // Nearly every change frees a few bytes of memory.
    constexpr std::uint64_t notable_memory = 65'536;
    if (resource == Resource::cpu || resource == advice.limit ||
        (resource == Resource::memory && amount >= notable_memory))
      parts.push_back(grouped(amount) + " " + label_of(resource));
  }
  return joined(parts, ", ");
}

// `rate` says how often the calls are made, where the report has not said so.
std::string year_sentence(const Advice& advice, const std::string& rate) {
  const auto rent = static_cast<double>(advice.rent_per_year);
  if (advice.defers) return " Later calls pay that instead.";
  if (advice.per_year) {
    std::string after;
    if (std::abs(rent) * 100 >= std::abs(*advice.per_year))
      after = fmt::format(", with the {} of rent that the change {}", xlm_phrase(rent),
                          rent > 0 ? "adds" : "saves");
    return fmt::format(" That {} {} a year{}{}.", *advice.per_year < 0 ? "costs" : "is",
                       xlm_phrase(*advice.per_year), rate, after);
  }
  const double break_even = rent / static_cast<double>(advice.stroops) / days_per_year;
  if (advice.stroops == 0 || break_even < 1) return "";
  return fmt::format(" The change adds about {} of rent a year, so it pays from {} calls a day.",
                     xlm_phrase(rent), grouped(static_cast<std::uint64_t>(std::ceil(break_even))));
}

std::string sentence_for(const Advice& advice, const std::string& function,
                         const std::string& rate) {
  if (advice.worst_fee > 0)
    return fmt::format("Takes {} off the worst fee ({}), and adds {} to a year.",
                       stroops_text(advice.worst_fee), advice.basis(),
                       xlm_phrase(static_cast<double>(advice.rent_per_year)));
  std::string sentence =
      fmt::format("Saves {}{} ({}), which helps {}.{}", saving_of_one_call(advice),
                  function.empty() ? "" : " in one call of " + function, advice.basis(),
                  advice.limit ? std::string("the limit on ") + label_of(*advice.limit) : "the fee",
                  year_sentence(advice, rate));
  if (advice.shared_cpu * 10 > advice.saved(Resource::cpu))
    sentence += fmt::format(" By itself it saves {} more instructions, which other advice counts.",
                            grouped(advice.shared_cpu));
  return sentence;
}

Lines advice_item(const Advice& advice, std::string saving) {
  Lines lines{advice.title + (advice.line.empty() ? "" : ", at " + advice.line), std::move(saving)};
  append(lines, advice_details(advice));
  return lines;
}

}  // namespace

std::string saving_sentence(const Advice& advice, double calls_per_day) {
  const std::string rate = calls_per_day >= 100
                               ? grouped(static_cast<std::uint64_t>(std::llround(calls_per_day)))
                               : fmt::format("{:.3g}", calls_per_day);
  return sentence_for(advice, "",
                      fmt::format(" at {} such call{} a day", rate, rate == "1" ? "" : "s"));
}

std::string saving_sentence(const SummedAdvice& item) {
  const Advice& advice = item.advice;
  if (item.functions.empty())
    return fmt::format("Saves {} of code rent a year ({}).", xlm_phrase(advice.per_year.value()),
                       advice.basis());
  std::string sentence = sentence_for(advice, item.functions[0].function, "");
  if (item.functions.size() == 1 || advice.worst_fee > 0) return sentence;
  const auto others = mapped(std::span(item.functions).subspan(1), [](const FunctionSaving& it) {
    return fmt::format("{} in {}", grouped(it.stroops), it.function);
  });
  return fmt::format("{} One call also saves {}.", sentence, listed(others, 4));
}

Lines advice_details(const Advice& advice) {
  return {advice.finding,
          advice.change + (advice.gives_up.empty() ? "" : " Gives up: " + advice.gives_up)};
}

Document advice_report(const Profile& profile, std::size_t most) {
  Document report;
  if (!profile.evidence.gathered) return report;
  const std::vector<Advice> advice = advice_for(profile);
  if (advice.empty()) {
    report.paragraph(
        {"Advice: nothing that we know how to find is worth changing. None of it saves 1% of the "
         "fee, or helps with a limit that is near."});
    return report;
  }
  const auto shown = top_of(advice, most);
  std::string goal = profile.calls_per_day > 0 ? "in a year" : "of the fee";
  if (advice[0].limit)
    goal = fmt::format("of the {}, which are near their limit", label_of(*advice[0].limit));
  report.numbered_list(shown.size() < advice.size()
                           ? fmt::format("Advice, the best of {}:", advice.size())
                           : fmt::format("Advice, by what it saves {}:", goal),
                       mapped(shown, [&](const Advice& each) {
                         return advice_item(each, saving_sentence(each, profile.calls_per_day));
                       }));
  return report;
}

Document summed_advice_report(const std::vector<SummedAdvice>& advice, std::size_t most) {
  Document report;
  if (advice.empty()) return report;
  const auto shown = top_of(advice, most);
  const bool has_rates = std::ranges::any_of(
      advice, [](const SummedAdvice& item) { return item.advice.per_year.has_value(); });
  report.numbered_list(
      fmt::format(
          "Advice over all the calls, by what it saves in {}{}:", has_rates ? "a year" : "one call",
          shown.size() < advice.size()
              ? fmt::format(", the best {} of {}", shown.size(), advice.size())
              : ""),
      mapped(shown, [](const SummedAdvice& item) {
        return advice_item(item.advice, saving_sentence(item));
      }));
  return report;
}

}  // namespace soroprof
