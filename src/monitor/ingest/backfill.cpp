#include "monitor/ingest/backfill.h"

#include <fmt/format.h>
#include <soroprof_version.h>

#include "base/task.h"
#include "engine/host/host_files.h"
#include "monitor/ingest/second_try.h"
#include "monitor/ingest/stored_chain.h"
#include "monitor/store/packing.h"

namespace soroprof {
namespace {

constexpr Duration pause_when_idle = std::chrono::seconds(1);
constexpr Duration pause_after_failure = std::chrono::seconds(5);

// A hash of all that decides whether a call can be replayed.
StoredId inputs_of(const Network& network, const FetchOptions& fetching, const FileSources& files) {
  Packer inputs;
  inputs(std::string(SOROPROF_VERSION), network.urls, fetching.search_ledgers);
  for (const HostPin& host : host_pins()) inputs(std::string(host.version));
  if (files.settings) inputs(read_file(*files.settings));
  if (!files.wasm_folder) return id_of(inputs.bytes);
  for (const Path& file : files_under(*files.wasm_folder)) {
    std::error_code gone;
    inputs(file.filename().string(), std::filesystem::file_size(file, gone));
  }
  return id_of(inputs.bytes);
}

class Worker {
 public:
  Worker(Ingester& ingester, const Network& network, const FetchOptions& fetching,
         const FileSources& files, const BackfillOptions& options)
      : ingester_(ingester),
        options_(options),
        stream_(network, fetching, {options.follow, [this] { write_if_due(); }}),
        chain_(ingester.database(), stream_.passphrase()),
        fallbacks_(fallbacks_from(files, stream_.passphrase())),
        inputs_(inputs_of(network, fetching, files)),
        feed_(stream_, fallbacks_),
        queue_(ingester.database(), {stream_.passphrase(), ingester.options().contracts},
               options.lease_seconds) {}

  void run() {
    try {
      check_chain();
      plan();
      while (take_a_turn()) stop_if_cancelled();
      while (!second_try_->is_done()) {
        stop_if_cancelled();
        second_try_->read_next_ledger();
        if (ingester_.batch_is_due() || second_try_->is_done()) write();
      }
    } catch (const NetworkReset&) {
      ingester_.change([&] { chain_.note_reset(true); });
      throw;
    }
  }

 private:
  void check_chain() {
    bool was_reset = false;
    ingester_.change([&] {
      chain_.mark_from_progress();
      stream_.chain().start_with(chain_.marks());
      was_reset = chain_.standing() == ChainStanding::reset;
    });
    const bool is_same_chain = stream_.check_chain();
    if (!was_reset) return;
    // The server may no longer have the ledgers that showed the reset. So the network still counts
    // as reset until the server shows a ledger that we read before.
    if (!is_same_chain) throw NetworkReset(stream_.label(), "an earlier run found that");
    ingester_.change([&] { chain_.note_reset(false); });
  }

  void plan() {
    const LedgerRange window = stream_.window();
    const std::uint32_t last = options_.last.value_or(window.last);
    const std::uint32_t asked = std::max(options_.first.value_or(0), last);
    // If we have read that ledger before, it has closed, and this server is merely behind.
    if (asked > window.last && !stream_.chain().newest_in({asked, UINT32_MAX})) {
      throw Error(fmt::format("ledger {} has not closed yet: the latest is {}", asked, window.last),
                  "Give an earlier one, or use --follow to wait for new ledgers.");
    }
    ingester_.with_retries([&] {
      if (!options_.follow)
        return queue_.plan(options_.first.value(), asked, options_.ledgers_per_batch);
      if (options_.first) return queue_.follow_from(*options_.first);
      queue_.follow_on_from(chain_.place_of(ingester_.options().contracts, window));
    });
    // For a range, a second try reads a batch of ledgers before each call, as the first try did. A
    // follower must keep up with the network, so it reads fewer.
    const SecondTry::Scope scope =
        options_.follow
            ? SecondTry::Scope{{1, window.last}, stream_.options().search_ledgers, inputs_}
            : SecondTry::Scope{{options_.first.value(), last}, options_.ledgers_per_batch, inputs_};
    second_try_ = std::make_unique<SecondTry>(ingester_, stream_, fallbacks_, scope);
  }

  // Returns false once no ledger is left.
  bool take_a_turn() {
    ingester_.with_retries([&] {
      claim_ = queue_.claim();
      left_ = queue_.ledgers_left();
      // The worker that we take over from may have stopped at a reset.
      stream_.chain().start_with(chain_.marks());
    });
    if (left_ == 0) return false;
    if (!claim_) {
      pause_for(pause_when_idle);  // Until the others finish, or a lease runs out.
      return true;
    }
    LedgerClaim& claim = *claim_;
    for (is_ours_ = true; is_ours_ && claim.next <= claim.last;) {
      stop_if_cancelled();
      work_on(claim);
      if (ingester_.batch_is_due() || claim.next > claim.last) write();
    }
    claim_.reset();
    return true;
  }

  void work_on(LedgerClaim& claim) {
    try {
      if (stream_.has_closed(claim.next)) return read_next(claim);
      const auto next_look = std::chrono::steady_clock::now() + pause_when_idle;
      while (!second_try_->is_done() && std::chrono::steady_clock::now() < next_look)
        second_try_->read_next_ledger();
      pause_for(std::chrono::ceil<Duration>(next_look - std::chrono::steady_clock::now()));
    } catch (const Error& failure) {
      write();
      if (!options_.follow || dynamic_cast<const SystemError*>(&failure) == nullptr) throw;
      warn(fmt::format("{}. Trying again.", failure.what()));
      const auto* of_server = dynamic_cast<const RpcFailure*>(&failure);
      pause_for(
          std::max(pause_after_failure, of_server != nullptr ? of_server->retry_after : Duration()),
          [&] { write_if_due(); });
    }
  }

  void read_next(LedgerClaim& claim) {
    const auto wants = std::bind_front(&Ingester::may_want, &ingester_);
    const auto take = [&](const PastCall& call) { ingester_.add(call, inputs_); };
    const LedgerHeader header = feed_.read(claim.next, claim.last, {wants, take});
    ingester_.note_ledger(header.sequence, header.close_time);
    ++claim.next;
    --left_;
  }

  // This also renews the lease.
  void write_if_due() {
    if (ingester_.batch_is_due()) write();
  }

  void write() {
    const std::uint32_t end = stream_.latest_known() + 1;
    ingester_.note_ledgers_left(options_.follow && claim_ ? end - std::min(claim_->next, end)
                                                          : left_);
    ingester_.write_batch([&] {
      if (claim_) is_ours_ = queue_.advance(*claim_);
      chain_.add_marks(stream_.chain().added());
      second_try_->note_tried();
    });
    second_try_->forget_tried();
  }

  Ingester& ingester_;
  const BackfillOptions& options_;
  LedgerStream stream_;
  StoredChain chain_;
  FallbackSources fallbacks_;
  StoredId inputs_;
  LedgerFeed feed_;
  WorkQueue queue_;
  std::unique_ptr<SecondTry> second_try_;
  std::optional<LedgerClaim> claim_;
  bool is_ours_ = false;  // No other worker has taken the claim over.
  std::uint64_t left_ = 0;
};

}  // namespace

void backfill(Ingester& ingester, const Network& network, const FetchOptions& fetching,
              const FileSources& files, const BackfillOptions& options) {
  Worker(ingester, network, fetching, files, options).run();
}

}  // namespace soroprof
