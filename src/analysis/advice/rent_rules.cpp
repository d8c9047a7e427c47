// Advice on how far TTLs are extended, and on who pays for that.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/advice/rules.h"
#include "base/text.h"
#include "model/rate.h"

namespace soroprof {
namespace {

// "34,560 ledgers (2 days)".
std::string ledgers_phrase(std::uint64_t ledgers) {
  const double days = ratio(ledgers, ledgers_per_day);
  const double hours = days * 24;
  const auto [length, unit] = days >= 1    ? std::pair(days, "day")
                              : hours >= 1 ? std::pair(hours, "hour")
                                           : std::pair(hours * 60, "minute");
  const double shown = std::round(length * 10) / 10;
  return fmt::format("{} ({} {}{})", counted(ledgers, "ledger", "ledgers"), shown, unit,
                     shown == 1 ? "" : "s");
}

// Each extension also pays to write the TTL, so the cap is the least at which that adds only 1% to
// the rent. Calls must also come often enough to keep up, with as many again to spare.
std::uint64_t cap_for(const TopUp& top_up, double calls_per_day) {
  constexpr double five_minutes = 60;
  const double days = std::max(100 * ratio(top_up.ttl_writes, top_up.rent_per_day),
                               calls_per_day > 0 ? 2 / calls_per_day : 0);
  return static_cast<std::uint64_t>(
      std::max(std::ceil(days * ledgers_per_day / five_minutes), 1.0) * five_minutes);
}

void advise_on_top_up(Findings& findings, const TopUp& top_up, double calls_per_day) {
  const Bill& bill = findings.profile.bill;
  const auto fee_for = [&](std::uint64_t ledgers) {
    return (top_up.rent_per_day * ledgers / ledgers_per_day) + top_up.ttl_writes;
  };
  const std::uint64_t step = top_up.extend_to - top_up.threshold;
  const std::uint64_t cap = cap_for(top_up, calls_per_day);
  std::uint64_t paid = 0;
  for (const KeyRecord& key : bill.keys) {
    if (!key.restored && std::ranges::count(top_up.keys, key.key) > 0) paid += key.rent;
  }
  const std::uint64_t worst = std::max(fee_for(step), paid);
  const std::uint64_t usual = bill.fee.value().total() - bill.fee->rent;
  if (2 * cap > step || worst < 10 * usual) return;
  findings.add(
      {.kind = "uneven_top_up",
       .title = "One caller pays for everyone's rent",
       .finding = fmt::format(
           "The call that finds {} at the threshold pays {} for the next {}. Without rent, this "
           "call pays {}.",
           findings.keys_phrase(top_up.keys), stroops_text(worst), ledgers_phrase(step),
           grouped(usual)),
       .change = fmt::format("Call extend_ttl_with_limits with {}, {} and {}, which needs "
                             "soroban-sdk 26. No call then pays over {} stroops for it.",
                             top_up.extend_to, cap, cap, grouped(fee_for(cap))),
       .nodes = findings.accesses_to(top_up.keys, {StorageAccess::extend}),
       .spans_lines = true,
       .gives_up = fmt::format("One call is no longer enough. With fewer than one in {}, the TTL "
                               "runs down.",
                               ledgers_phrase(cap)),
       .worst_fee = worst - fee_for(cap),
       .code_growth = 30,
       .rent_per_year = static_cast<std::int64_t>(
           top_up.ttl_writes * ((ledgers_per_year / cap) - (ledgers_per_year / step)))});
}

}  // namespace

void advise_on_top_ups(Findings& findings, double calls_per_day) {
  for (const TopUp& top_up : findings.profile.evidence.top_ups)
    advise_on_top_up(findings, top_up, calls_per_day);
}

void advise_on_temporary_ttl(Findings& findings, const FeeSaving& saving) {
  const Evidence& evidence = findings.profile.evidence;
  const std::uint64_t ttl = saving.amount;
  const std::uint64_t least = evidence.least_temporary_ttl;
  const auto history = std::ranges::find(evidence.histories, saving.keys.at(0), &KeyHistory::key);
  const bool is_known = history != evidence.histories.end();
  const std::uint64_t age = is_known ? history->greatest_age : 0;
  const std::uint64_t needed =
      std::max(least, age > 0 ? age + (age / 10) : std::min(ttl / 2, 30 * ledgers_per_day));
  if (needed >= ttl) return;
  std::string reads = "One call cannot show how long it is needed.";
  if (is_known)
    reads = age == 0 ? "No call of the workload reads one in a later ledger."
                     : "The greatest age at which the workload read or rewrote one is " +
                           ledgers_phrase(age) + ".";
  findings.add(
      {.kind = "temporary_ttl",
       .title = "A temporary entry may live longer than it is needed",
       .finding = fmt::format("{} is new, and lives for {}, at {} stroops for each day. {}",
                              findings.keys_phrase(saving.keys), ledgers_phrase(ttl),
                              grouped(saving.stroops * ledgers_per_day / (ttl - least)), reads),
       .change =
           fmt::format("Extend it only for as long as it can be read. The saving is for {}, {}.",
                       ledgers_phrase(needed),
                       needed == least ? "which a new one gets with no extension"
                       : age > 0       ? "a tenth over that age"
                                       : "which is only an example"),
       .nodes = findings.accesses_to(saving.keys, {StorageAccess::extend}),
       .gives_up = "Older entries. One that has expired is gone for good.",
       .stroops = scaled(saving.stroops, ratio(ttl - needed, ttl - least))});
}

}  // namespace soroprof
