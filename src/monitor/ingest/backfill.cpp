#include "monitor/ingest/backfill.h"

#include <fmt/format.h>

#include <thread>

#include "base/task.h"
#include "base/text.h"
#include "monitor/store/work_queue.h"
#include "state/rpc/ledger_feed.h"

namespace soroprof {
namespace {

constexpr auto pause_when_idle = std::chrono::milliseconds(500);
constexpr auto pause_after_failure = std::chrono::seconds(5);

std::string job_of(const std::string& passphrase, const IngestOptions& options) {
  return passphrase + "\n" + joined({options.contracts.begin(), options.contracts.end()}, " ");
}

class Worker {
 public:
  Worker(Database& database, Ingester& ingester, LedgerFeed& feed, const BackfillOptions& options)
      : ingester_(ingester),
        feed_(feed),
        options_(options),
        queue_(database, job_of(feed.passphrase(), ingester.options()), options.lease_seconds) {}

  void run() {
    plan();
    while (true) {
      stop_if_cancelled();
      std::optional<LedgerClaim> claim;
      ingester_.with_retries([&] {
        claim = queue_.claim();
        left_ = queue_.ledgers_left();
      });
      if (left_ == 0) return;
      if (claim) {
        work_on(*claim);
      } else {
        std::this_thread::sleep_for(pause_when_idle);  // The others finish, or we take over.
      }
    }
  }

 private:
  void plan() {
    const std::uint32_t latest = feed_.latest_ledger();
    const std::uint32_t last = options_.last.value_or(latest);
    if (const std::uint32_t asked = std::max(options_.first.value_or(0), last); asked > latest) {
      throw Error(fmt::format("ledger {} has not closed yet: the latest is {}", asked, latest),
                  "Give an earlier one, or use --follow to wait for new ledgers.");
    }
    if (options_.follow) return queue_.plan_to_follow(options_.first, latest);
    queue_.plan(options_.first.value(), last, options_.ledgers_per_batch);
  }

  // Returns whether the range is still ours.
  bool write(const LedgerClaim& claim) {
    const std::uint64_t behind =
        feed_.latest_known() + 1 - std::min(claim.next, feed_.latest_known() + 1);
    options_.remaining(options_.follow ? behind : left_);
    bool is_ours = false;
    ingester_.write_batch([&] { is_ours = queue_.advance(claim); });
    return is_ours;
  }

  // Returns false if the next ledger has not closed.
  bool read_next(LedgerClaim& claim) {
    if (claim.next > feed_.latest_known() && claim.next > feed_.latest_ledger()) return false;
    const auto wants = [&](const Envelope& envelope) {
      return ingester_.may_want(envelope.read_only) || ingester_.may_want(envelope.read_write);
    };
    const LedgerHeader header = feed_.read(
        claim.next, claim.last, {wants, [&](const PastCall& call) { ingester_.add(call); }});
    ingester_.note_ledger(header.sequence, header.close_time);
    ++claim.next;
    --left_;
    return true;
  }

  void work_on(LedgerClaim claim) {
    while (claim.next <= claim.last) {
      stop_if_cancelled();
      try {
        if (!read_next(claim)) std::this_thread::sleep_for(pause_when_idle);
      } catch (const Error& failure) {
        write(claim);
        if (!options_.follow || dynamic_cast<const SystemError*>(&failure) == nullptr) throw;
        warn(fmt::format("{}. Trying again.", failure.what()));
        std::this_thread::sleep_for(pause_after_failure);
      }
      if ((ingester_.batch_is_due() || claim.next > claim.last) && !write(claim)) return;
    }
  }

  Ingester& ingester_;
  LedgerFeed& feed_;
  const BackfillOptions& options_;
  WorkQueue queue_;
  std::uint64_t left_ = 0;
};

}  // namespace

void backfill(Database& database, Ingester& ingester, const Network& network,
              const FetchOptions& fetching, const FileSources& files,
              const BackfillOptions& options) {
  LedgerFeed feed(network, fetching, std::bind_front(fallbacks_from, files));
  Worker(database, ingester, feed, options).run();
}

}  // namespace soroprof
