#include "formats/growth/growth_text.h"

#include <fmt/format.h>

#include "base/text.h"

namespace soroprof {
namespace {

std::string time_phrase(std::uint64_t ledgers) {
  return ledgers % ledgers_per_day == 0 ? counted(ledgers / ledgers_per_day, "day", "days")
                                        : counted(ledgers, "ledger", "ledgers");
}

std::string causer_sentence(const GrowthFinding& finding) {
  if (finding.driver.repeat.empty()) return "It takes only time, so nobody has to pay for it.";
  const std::string price = fmt::format("for {}{} XLM in fees and rent",
                                        finding.is_confirmed ? "" : "about ", in_xlm(finding.cost));
  if (!finding.causer.is_anyone())
    return fmt::format("Only {} can cause it, {}.", finding.causer.signer, price);
  return fmt::format("Anyone can cause it{}, {}.",
                     finding.causer.harms_only_self ? ", but only under their own key" : "", price);
}

std::string view_sentence(const GrowthFinding& finding) {
  if (finding.limit != Resource::event_bytes) return "It is a view, and simulating it fails too.";
  const std::string start =
      "It is a view, and this limit binds only when it is sent. A simulation ";
  if (!finding.simulation_fails) return start + "went on for as far as the search did.";
  return fmt::format("{}goes on until {}, when it has too many {}.", start,
                     grouped(finding.simulation_fails->first),
                     label_of(finding.simulation_fails->second));
}

}  // namespace

std::string growth_phrase(const Driver& driver, std::uint64_t count) {
  if (driver.repeat.empty()) return time_phrase(count * driver.clock.ledgers) + " with no call";
  if (!driver.argument.empty())
    return fmt::format("one call to {} with {} as large as {}", driver.repeat.back(),
                       driver.argument, grouped(count));
  std::string phrase =
      driver.repeat.size() == 1
          ? counted(count, "call to ", "calls to ") + driver.repeat[0]
          : counted(count, "round of ", "rounds of ") + joined(driver.repeat, " and ");
  if (!driver.fresh.empty()) phrase += ", each with a new " + listed(driver.fresh, 4);
  if (!driver.clock.empty()) phrase += ", " + time_phrase(driver.clock.ledgers) + " apart";
  return phrase;
}

std::string finding_headline(const GrowthFinding& finding) {
  const Driver& driver = finding.driver;
  return fmt::format("After {}{}{}, {} {} on the limit of {} {}.",
                     finding.is_confirmed ? "" : "about ",
                     growth_phrase(driver, driver.argument.empty() ? finding.after : finding.size),
                     finding.wait.empty() ? "" : ", and then " + time_phrase(finding.wait.ledgers),
                     finding.fails, finding.is_confirmed ? "fails" : "is predicted to fail",
                     grouped(finding.allowed), label_of(finding.limit));
}

std::string remedy_for(const GrowthFinding& finding) {
  if (!finding.driver.argument.empty())
    return fmt::format("Refuse a {} that is larger than the other calls can bear.",
                       finding.driver.argument);
  if (finding.driver.repeat.empty())
    return "Work the time that has passed out in one step, or catch up on only a part of it in "
           "each call.";
  if (finding.limit == Resource::entry_bytes)
    return "Give each item a persistent entry of its own, or refuse more than a fixed number.";
  if (finding.limit == Resource::key_bytes) return "Use a hash or a number as the key.";
  if (finding.is_view)
    return "Return a page at a time, or refuse more than a fixed number of items.";
  return "Keep a running total in place of the loop, work on a page at a time, or refuse more than "
         "a fixed number of items.";
}

Lines finding_details(const GrowthFinding& finding) {
  Lines lines;
  const std::string& line = finding.line.label;
  if (!finding.key.empty() || !line.empty())
    lines.push_back(fmt::format("What grows is {}{}.",
                                finding.key.empty() ? "the work" : finding.key,
                                line.empty() ? "" : ", at " + line));
  lines.push_back(causer_sentence(finding) +
                  (finding.moves_funds ? " The call that fails moves funds." : ""));
  if (finding.is_view) lines.push_back(view_sentence(finding));
  if (finding.curve.size() > 1) {
    const GrowthPoint& first = finding.curve.front();
    const GrowthPoint& last = finding.curve.back();
    lines.push_back(fmt::format("Its fee without rent goes from {} stroops at {} to {} at {}.",
                                grouped(first.fee), grouped(first.count), grouped(last.fee),
                                grouped(last.count)));
  }
  if (!finding.is_confirmed)
    lines.push_back(fmt::format("It was run only to {}, so a cap past that would not be seen.",
                                grouped(finding.seen_to_fit)));
  lines.push_back(remedy_for(finding));
  return lines;
}

std::string bound_sentence(const Bound& bound) {
  const std::string rounds = growth_phrase(bound.driver, bound.at);
  switch (bound.kind) {
    case BoundKind::cap:
      return fmt::format("The contract refuses more than {}: {}.", rounds,
                         clipped(bound.refusal, 120));
    case BoundKind::plateau: return fmt::format("Growth levels off by {}.", rounds);
    case BoundKind::far_off:
      return fmt::format("Growth was slowing, and met no limit, in {}.", rounds);
    case BoundKind::argument: break;
  }
  return fmt::format(
      "{} takes {} as large as {}. One more {}.", bound.driver.repeat.back(), bound.driver.argument,
      grouped(bound.at),
      bound.limit ? fmt::format("has too many {}", label_of(*bound.limit)) : "is refused");
}

}  // namespace soroprof
