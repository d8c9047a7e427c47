#include "ledger/rpc/ledger_stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/crypto.h"
#include "base/task.h"

namespace soroprof {
namespace {

constexpr Duration half_a_second(500);

}  // namespace

void pause_for(Duration time, const std::function<void()>& meanwhile) {
  for (; time > Duration::zero(); time -= half_a_second) {
    stop_if_cancelled();
    if (meanwhile) meanwhile();
    std::this_thread::sleep_for(std::min(time, half_a_second));
  }
}

LedgerStream::LedgerStream(const Network& network, FetchOptions options, Waiting waiting)
    : RpcClient(network, std::move(options)), waiting_(std::move(waiting)), chain_(label()) {}

// Asking for a transaction that does not exist is the cheapest way to learn both ends of the
// window, and their times.
LedgerRange LedgerStream::window() {
  const TransactionReply reply = transaction(Bytes(hash_size, '\0'));
  chain_.require({reply.latest_ledger, reply.latest_close_time});
  chain_.require({reply.oldest_ledger, reply.oldest_close_time});
  latest_ = std::max(latest_, reply.latest_ledger);
  return {reply.oldest_ledger, reply.latest_ledger};
}

bool LedgerStream::has_closed(std::uint32_t sequence) {
  if (sequence > latest_) wait_for(sequence - 1, [&] { return window().last + 1 >= sequence; });
  return sequence <= latest_;
}

bool LedgerStream::check_chain() {
  const auto mark = chain_.newest_in(window());
  std::deque<Ledger> ledgers;
  if (!mark || fetch({mark->sequence, mark->sequence}, ledgers)) return false;
  chain_.require(mark_of(ledgers.front().header));
  return true;
}

void LedgerStream::wait_for(std::uint32_t sequence, const std::function<bool()>& is_served) {
  // Behind a load balancer, a lag of a try or two is usual, so it gets no warning.
  constexpr int tries_before_a_check = 4;
  constexpr int tries_between_checks = 120;
  const auto deadline = std::chrono::steady_clock::now() + options_.timeout;
  for (int tries = 1; !is_served(); tries = tries % tries_between_checks + 1) {
    const std::string lag =
        fmt::format("{} is behind, and does not have ledger {} yet", label(), sequence);
    if (tries == tries_before_a_check) {
      check_chain();
      warn(lag + ". Waiting for it.");
    }
    if (!waiting_.has_no_end && std::chrono::steady_clock::now() >= deadline) {
      throw SystemError(lag,
                        "Run the same command once it has caught up, or allow more time with "
                        "--rpc-timeout.");
    }
    pause_for(half_a_second, waiting_.meanwhile);
  }
}

std::optional<Declined> LedgerStream::fetch(LedgerRange range, std::deque<Ledger>& ledgers) {
  options_.download->require_room_for(ledger_size());
  const auto read = [&](const LedgersReply& reply) {
    ledgers.clear();
    for (const auto& [sequence, bytes] : reply.ledgers)
      ledgers.push_back(decoded(range.first + static_cast<std::uint32_t>(ledgers.size()), bytes));
    if (ledgers.empty()) throw Malformed(fmt::format("it lacks ledger {}", range.first));
    latest_ = std::max(latest_, reply.latest_ledger);
  };
  const std::uint32_t others = ledgers_in(options_.download->room()) - 1;
  range.last = range.first + std::min(range.last - range.first, others);
  return fetch_page(range, read);
}

// A server refuses a ledger that it has dropped and one that it has yet to see in the same words,
// so its window decides whether to wait.
std::optional<Declined> LedgerStream::fetch_unless_too_old(LedgerRange range,
                                                           std::deque<Ledger>& ledgers) {
  std::optional<Declined> declined;
  wait_for(range.first, [&] {
    declined = fetch(range, ledgers);
    return !declined || range.first < window().first;
  });
  return declined;
}

std::deque<Ledger> LedgerStream::page(LedgerRange range) {
  std::deque<Ledger> ledgers;
  const auto declined = fetch_unless_too_old(range, ledgers);
  if (!declined) return ledgers;
  if (declined->other_failure) throw RpcFailure(*declined->other_failure);
  throw LedgerTooOld(
      fmt::format("{} does not have ledger {}: it {}", label(), range.first, declined->words),
      "A server keeps about a week. Give one that has an archive, or read those ledgers with "
      "--lake or --ledgers, and then start later with --from-ledger.");
}

std::optional<Ledger> LedgerStream::ledger_if_kept(std::uint32_t sequence) {
  std::deque<Ledger> ledgers;
  if (fetch_unless_too_old({sequence, sequence}, ledgers)) return std::nullopt;
  return std::move(ledgers.front());
}

}  // namespace soroprof
