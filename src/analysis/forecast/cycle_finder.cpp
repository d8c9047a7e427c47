#include "analysis/forecast/cycle_finder.h"

#include <bit>
#include <span>

#include "engine/host/keys.h"

namespace soroprof {
namespace {

// The shortest part that repeats to give all of `items`, if it is there at least twice. This is the
// prefix function of Knuth, Morris and Pratt.
std::uint64_t period_of(std::span<const std::size_t> items) {
  std::vector<std::size_t> matched(items.size());
  for (std::size_t i = 1; i < items.size(); ++i) {
    std::size_t length = matched[i - 1];
    while (length > 0 && items[i] != items[length]) length = matched[length - 1];
    matched[i] = length + (items[i] == items[length] ? 1 : 0);
  }
  const std::size_t period = items.size() - matched.back();
  return 2 * period <= items.size() ? period : 1;
}

}  // namespace

std::uint64_t CycleFinder::add(const MadeCall& call) {
  constexpr std::size_t fewest_calls = 128;
  if (last_number_ + 1 != call.number) *this = {};
  last_number_ = call.number;
  std::size_t& keys = keys_.emplace_back();
  std::size_t& sizes = sizes_.emplace_back(call.passes());
  for (const LedgerEntry& entry : call.invocation.footprint) {
    if (xdr::is_nonce(entry.key)) continue;
    keys += std::hash<Bytes>()(entry.key);
    sizes += std::hash<Bytes>()(key_pattern(storage_key_of(entry.key)).text +
                                big_endian64(entry.entry.size()));
  }
  if (keys_.size() < fewest_calls || !std::has_single_bit(keys_.size())) return 1;
  // The first calls create what the later ones find.
  const std::size_t first = keys_.size() / 4;
  return std::max(period_of(std::span(keys_).subspan(first)),
                  period_of(std::span(sizes_).subspan(first)));
}

}  // namespace soroprof
