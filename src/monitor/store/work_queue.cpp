#include "monitor/store/work_queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "monitor/store/packing.h"
#include "monitor/store/schema.h"

namespace soroprof {
namespace {

constexpr const char* work_table =
    "work (job, first_ledger, last_ledger, next_ledger, worker, lease_end)";
// Selects the unfinished batches of the planned range. The last condition keeps a follower away
// from the batches of a backfill.
constexpr const char* open_ranges =
    " FROM work WHERE job = ? AND first_ledger >= ? AND last_ledger <= ? AND next_ledger <= "
    "last_ledger AND last_ledger >= ?";

std::string contracts_of(const IngestJob& job) {
  return joined({job.contracts.begin(), job.contracts.end()}, " ");
}

std::uint32_t ledger_in(const SqlRow& row, int column) {
  return static_cast<std::uint32_t>(row.id(column));
}

}  // namespace

WorkQueue::WorkQueue(Database& database, const IngestJob& job, std::uint64_t lease_seconds,
                     std::string worker)
    : database_(database),
      job_(id_of(job.passphrase + "\n" + contracts_of(job))),
      lease_seconds_(lease_seconds),
      worker_(std::move(worker)) {
  change_store(database_, [&] {
    database_.insert("jobs (id, passphrase, contracts)",
                     {{job_, job.passphrase, contracts_of(job)}});
  });
}

void WorkQueue::plan(std::uint32_t first, std::uint32_t last, std::uint32_t size) {
  first_ = first;
  last_ = last;
  std::vector<SqlValues> rows;
  for (std::uint64_t start = first; start <= last; start = (start / size + 1) * size) {
    const auto end = std::min<std::uint64_t>((start / size + 1) * size - 1, last);
    rows.push_back({job_, start, end, start, std::string(), 0});
  }
  change_store(database_, [&] { database_.insert(work_table, rows); });
}

void WorkQueue::follow_from(std::uint32_t first) {
  first_ = first;
  last_ = no_last_ledger;
  change_store(database_, [&] {
    database_.execute("DELETE FROM work WHERE job = ? AND last_ledger = ? AND first_ledger <> ?",
                      {job_, last_, first_});
    database_.insert(work_table, {{job_, first_, last_, first_, std::string(), 0}});
  });
}

void WorkQueue::follow_on_from(std::uint32_t next) {
  last_ = no_last_ledger;
  change_store(database_, [&] {
    const SqlValues range{job_, last_};
    if (database_.number("SELECT count(*) FROM work WHERE job = ? AND last_ledger = ?", range) == 0)
      database_.insert(work_table, {{job_, next, last_, next, std::string(), 0}});
    database_.execute(
        "UPDATE work SET next_ledger = ? WHERE job = ? AND last_ledger = ? AND next_ledger < ?",
        {next, job_, last_, next});
  });
}

std::optional<LedgerClaim> WorkQueue::claim() {
  std::optional<LedgerClaim> found;
  change_store(database_, [&] {
    const std::uint64_t now = database_.now();
    if (last_ == no_last_ledger) first_ = 0;  // Another follower may have moved its start.
    database_.run(fmt::format("SELECT first_ledger, last_ledger, next_ledger, worker, lease_end {} "
                              "ORDER BY first_ledger",
                              open_ranges),
                  {job_, first_, last_, last_ == no_last_ledger ? last_ : 0},
                  [&](const SqlRow& row) {
                    if (found) return;
                    if (may_take(worker_, row.bytes(3), row.number(4), now))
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
