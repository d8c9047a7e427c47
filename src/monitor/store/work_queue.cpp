#include "monitor/store/work_queue.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include "base/text.h"
#include "monitor/store/packing.h"

namespace soroprof {
namespace {

constexpr const char* work_table =
    "work (job, first_ledger, last_ledger, next_ledger, worker, lease_end)";
// Those that are not done, of the range that was planned. A followed range is apart from all
// others.
constexpr const char* open_ranges =
    " FROM work WHERE job = ? AND first_ledger >= ? AND last_ledger <= ? AND next_ledger <= "
    "last_ledger AND last_ledger >= ?";

std::string machine_prefix() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return printable(name.data()) + ":";
}

// On our own machine there is no need to wait for the lease. A wrong answer only repeats work.
bool is_known_dead(std::string_view worker) {
  const std::string prefix = machine_prefix();
  if (!worker.starts_with(prefix)) return false;
  const auto process = parse_unsigned(worker.substr(prefix.size()));
  return process && ::kill(static_cast<pid_t>(*process), 0) != 0 && errno == ESRCH;
}

std::uint32_t ledger_in(const SqlRow& row, int column) {
  return static_cast<std::uint32_t>(row.id(column));
}

}  // namespace

std::string WorkQueue::this_worker() { return fmt::format("{}{}", machine_prefix(), ::getpid()); }

WorkQueue::WorkQueue(Database& database, const std::string& job, std::uint64_t lease_seconds,
                     std::string worker)
    : database_(database),
      job_(id_of(job)),
      lease_seconds_(lease_seconds),
      worker_(std::move(worker)) {}

void WorkQueue::plan(std::uint32_t first, std::uint32_t last, std::uint32_t size) {
  first_ = first;
  last_ = last;
  std::vector<SqlValues> rows;
  for (std::uint64_t start = first; start <= last; start = (start / size + 1) * size) {
    const auto end = std::min<std::uint64_t>((start / size + 1) * size - 1, last);
    rows.push_back({job_, start, end, start, std::string(), 0});
  }
  database_.transaction(DatabaseAccess::write, [&] { database_.insert(work_table, rows); });
}

void WorkQueue::plan_to_follow(std::optional<std::uint32_t> first, std::uint32_t latest) {
  last_ = no_last_ledger;
  database_.transaction(DatabaseAccess::write, [&] {
    const auto followed = static_cast<std::uint32_t>(database_.number(
        "SELECT first_ledger FROM work WHERE job = ? AND last_ledger = ?", {job_, last_}));
    first_ = first.value_or(followed != 0 ? followed : latest);
    database_.execute("DELETE FROM work WHERE job = ? AND last_ledger = ? AND first_ledger <> ?",
                      {job_, last_, first_});
    database_.insert(work_table, {{job_, first_, last_, first_, std::string(), 0}});
  });
}

std::optional<LedgerClaim> WorkQueue::claim() {
  std::optional<LedgerClaim> found;
  database_.transaction(DatabaseAccess::write, [&] {
    const std::uint64_t now = database_.now();
    if (last_ == no_last_ledger) first_ = 0;  // Another follower may have moved its start.
    database_.run(
        fmt::format("SELECT first_ledger, last_ledger, next_ledger, worker, lease_end {} "
                    "ORDER BY first_ledger",
                    open_ranges),
        {job_, first_, last_, last_ == no_last_ledger ? last_ : 0}, [&](const SqlRow& row) {
          if (found) return;
          if (row.number(4) < now || row.bytes(3) == worker_ || is_known_dead(row.bytes(3)))
            found = {ledger_in(row, 0), ledger_in(row, 1), ledger_in(row, 2)};
        });
    if (!found) return;
    database_.execute(
        "UPDATE work SET worker = ?, lease_end = ? "
        "WHERE job = ? AND first_ledger = ? AND last_ledger = ?",
        {worker_, now + lease_seconds_, job_, found->first, found->last});
  });
  return found;
}

bool WorkQueue::advance(const LedgerClaim& claim) {
  return database_.number(
             "UPDATE work SET next_ledger = ?, lease_end = ? "
             "WHERE job = ? AND first_ledger = ? AND last_ledger = ? AND worker = ? RETURNING job",
             {claim.next, database_.now() + lease_seconds_, job_, claim.first, claim.last,
              worker_}) != 0;
}

std::uint64_t WorkQueue::ledgers_left() {
  std::uint64_t left = 0;
  database_.transaction(DatabaseAccess::read, [&] {
    database_.run(fmt::format("SELECT last_ledger - next_ledger + 1 {}", open_ranges),
                  {job_, first_, last_, last_ == no_last_ledger ? last_ : 0},
                  [&](const SqlRow& row) { left += row.number(0); });
  });
  return left;
}

}  // namespace soroprof
