// What a forecast's calls have paid so far, and what has happened to them.
#pragma once

#include <memory>

#include "analysis/forecast/made_call.h"
#include "analysis/forecast/receipts.h"

namespace soroprof {

// The first day is 1, and it ends with the call that is made once a day has passed.
inline std::uint64_t day_of(std::uint64_t time) {
  return (time + ledgers_per_day - 1) / ledgers_per_day;
}

struct Tally {
  struct Day {
    std::uint64_t work = 0;
    std::uint64_t rent = 0;
  };
  // A fee that comes back differs by a few stroops each time, so this has the first such call.
  struct Worst {
    std::uint64_t fee = 0;
    std::uint64_t first_fee = 0;
    std::uint64_t time = 0;
    std::size_t stream = 0;
    std::string payer;
  };
  struct Failure {
    std::uint64_t time = 0;
    std::shared_ptr<const MadeCall> call;
  };

  void count(const Receipts& receipts, ReceiptId id, std::uint64_t calls, std::uint64_t time) {
    const auto index = static_cast<std::size_t>(id);
    if (counts.size() <= index) counts.resize(index + 1);
    counts[index] += calls;
    Day& day = days[day_of(time)];
    day.work += receipts[id].work * calls;
    day.rent += receipts[id].rent * calls;
  }

  void note_fee(std::uint64_t fee, std::uint64_t time, std::size_t stream,
                const std::string& payer) {
    constexpr std::uint64_t few_stroops = 10;
    if (worst.fee == 0 || fee > worst.first_fee + few_stroops)
      worst = {fee, fee, time, stream, payer};
    worst.fee = std::max(worst.fee, fee);
  }

  std::vector<std::uint64_t> counts;  // By receipt.
  std::vector<Day> days;              // From day 0, which has the deployment.
  Worst worst;
  std::map<std::size_t, Failure> first_failures;  // By row.
  // By row: the time after which its calls were no longer followed, and got the fees of recent
  // ones.
  std::map<std::size_t, std::uint64_t> estimated_after;
  // The last ledger that each entry had, when a call first had to restore it.
  std::map<Bytes, std::uint32_t> restored;
};

}  // namespace soroprof
