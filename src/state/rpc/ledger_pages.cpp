#include "state/rpc/ledger_pages.h"

#include "base/json.h"
#include "base/text.h"

namespace soroprof {
namespace {

// One of mainnet's takes over a megabyte, and a server has ten seconds for a request.
constexpr std::uint64_t most_page_bytes = std::uint64_t{10} << 20;

// stellar-rpc has one code for a missing ledger and for "limit must not exceed 20", so only its
// words tell them apart. Empty unless they are about the limit.
std::optional<std::uint32_t> smaller_page(const std::string& refusal, std::uint32_t asked) {
  const std::size_t word = lowercase(refusal).find("limit");
  if (asked == 1 || word == std::string::npos) return std::nullopt;
  for (const std::string& each : split(refusal.substr(word), ' ')) {
    if (const auto number = parse_unsigned(each).value_or(0); number > 0 && number < asked)
      return static_cast<std::uint32_t>(number);
  }
  return asked / 2;
}

}  // namespace

std::uint32_t LedgerPages::count_in(std::uint64_t bytes) const {
  const std::uint64_t fit = largest_ == 0 ? 2 : std::min(bytes, most_page_bytes) / ledger_size();
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(fit, 1, most_in_page_));
}

bool LedgerPages::fetch(Connection& connection, LedgerRange range,
                        const std::function<void(const LedgersReply&)>& read) {
  const auto read_result = [&](const Json& result) {
    const LedgersReply reply = read_ledgers_reply(result);
    read(reply);
    for (const auto& [sequence, bytes] : reply.ledgers) note_ledger(bytes);
  };
  while (true) {
    const std::uint32_t count = std::min(range.last - range.first, count_in() - 1) + 1;
    const Json params{{"startLedger", range.first}, {"pagination", {{"limit", count}}}};
    if (connection.call("getLedgers", params, read_result, true)) return true;
    const auto smaller = smaller_page(connection.refusal(), count);
    if (!smaller) return false;
    most_in_page_ = *smaller;
  }
}

}  // namespace soroprof
