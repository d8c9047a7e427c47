// Real transactions, simulated on the state before them, against what the chain then did.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <iostream>

#include "base/json.h"
#include "engine/profiler/fidelity.h"
#include "ledger/history/file_history.h"
#include "ledger/history/ledger_files.h"
#include "ledger/history/reproduce.h"
#include "ledger/simulation/simulation.h"
#include "ledger/view/networks.h"
#include "support/data.h"
#include "support/mainnet.h"

namespace soroprof::test {
namespace {

Json& account_in(Json& entry) { return entry["data"]["account"]; }

std::int64_t balance_in(const Bytes& entry) {
  Json json = xdr::to_json("LedgerEntry", entry);
  return to_signed(account_in(json)["balance"]);
}

// The entries that the call saw, but with all that its own transaction had done to them undone.
// That is read from the chain's meta, and so owes nothing to the code that is being tested.
std::map<Bytes, LedgerEntry> entries_before(const Invocation& call, const Transaction& applied) {
  std::map<Bytes, LedgerEntry> entries;
  for (const LedgerEntry& seen : call.footprint) {
    LedgerEntry& entry = entries[seen.key] = seen;
    entry.writable = false;
    if (std::exchange(entry.restored, false)) entry.live_until = 0;
  }
  // The one ledger of testnet's was rebuilt without its accounts.
  if (applied.fee_changes.empty()) return entries;
  const Change& unpaid = applied.fee_changes.front();
  const Change& paid = applied.fee_changes.back();
  entries.try_emplace(paid.key, LedgerEntry::at_rest(paid.key, paid.entry));
  std::set<Bytes> undone;
  for (const Change& change : applied.changes_before) {
    if (!undone.insert(change.key).second) continue;
    Json earlier = xdr::to_json("LedgerEntry", change.entry);
    // Other calls of the ledger may have moved its balance since.
    if (const ByteView seen = call.entry_at(change.key); !seen.empty())
      account_in(earlier)["balance"] = balance_in(Bytes(seen));
    entries[change.key] = LedgerEntry::at_rest(change.key, xdr::from_json("LedgerEntry", earlier));
  }
  Shared<Bytes>& payer = entries.at(paid.key).entry;
  Json refunded = xdr::to_json("LedgerEntry", payer);
  account_in(refunded)["balance"] =
      balance_in(payer) + balance_in(unpaid.entry) - balance_in(paid.entry);
  payer = xdr::from_json("LedgerEntry", refunded);
  return entries;
}

bool draws_random_numbers(const RawProfile& profile) {
  return std::ranges::any_of(profile.tree.frames(), [](const Frame& frame) {
    return frame.kind == FrameKind::host && frame.name.starts_with("prng_");
  });
}

struct SimulatedCounts {
  int replayable = 0;
  int failed = 0;  // Of those, on the chain.
  int random = 0;
  int same_outcome = 0;
  int identical = 0;  // In their figures, result, events and written entries too.
};

class PastSimulations : public WithSharedData {
 protected:
  void simulate_all(const FileSources& sources) {
    LedgerFiles files(sources.ledgers, sources.passphrases, "");
    const LedgerPlace* open = nullptr;
    std::shared_ptr<const Ledger> ledger;
    const auto check = [&](const FoundCall& found) {
      const LedgerPlace& place = *std::ranges::find_if(files.places(), [&](const LedgerPlace& it) {
        return it.sequence == found.call.invocation.ledger.sequence &&
               files.file_of(it) == found.file;
      });
      if (std::exchange(open, &place) != &place) ledger = files.read(place, sources.passphrases[0]);
      SCOPED_TRACE(found.file.string() + " " + to_hex(found.call.hash));
      simulate_one(found.call,
                   *std::ranges::find(ledger->transactions, found.call.hash, &Transaction::hash));
    };
    for_each_call(sources, check, [](std::uint32_t) {});
  }

  void simulate_one(const PastCall& call, const Transaction& applied) {
    const ProfiledCall past = profile_past_call(profiler, call);
    if (past.profile.run.fidelity != Fidelity::exact) return;
    const Invocation& seen = past.input->invocation;
    const std::map<Bytes, LedgerEntry> entries = entries_before(seen, applied);
    const LedgerView view{.ledger = seen.ledger,
                          .settings = seen.settings,
                          .find =
                              [&](const Bytes& key) {
                                return entries.contains(key) ? entries.at(key) : LedgerEntry{key};
                              },
                          .is_snapshot = true};
    const ProfiledCall simulated = simulate(profiler, call.envelope, view);
    const Simulation& trial = simulated.profile.run.simulation.value();
    const std::string& failure = trial.as_declared.value().failure;
    const ChainRecord& chain = call.chain;
    // The words for a budget that ran out name the budget, and not the error.
    const bool is_same = failure.empty() == chain.succeeded() &&
                         (!chain.error || chain.error == budget_exceeded ||
                          failure.starts_with(chain.error->text())) &&
                         failure.find("stellar-core refuses") == std::string::npos;
    ++counts.replayable;
    counts.failed += chain.succeeded() ? 0 : 1;
    counts.same_outcome += is_same ? 1 : 0;
    if (draws_random_numbers(past.profile)) {
      ++counts.random;
    } else {
      EXPECT_TRUE(is_same) << chain.failure() << " on the chain, and here: " << failure;
    }
    if (!chain.succeeded() || !is_same) return;
    CallInput input = simulated.input.value();
    input.chain = chain;
    const std::string difference = difference_from_chain(input, run_on_host(input.invocation));
    counts.identical += difference.empty() ? 1 : 0;
    // No source of today's state says whether archived code is still in the validators' cache.
    const bool restores_cached_code = std::ranges::any_of(
        seen.footprint, [](const LedgerEntry& entry) { return entry.restored && entry.cached; });
    if (draws_random_numbers(past.profile) || restores_cached_code) return;
    EXPECT_EQ(difference, "");
  }

  void TearDown() override {
    std::cout << fmt::format(
        "{} replayable, of which {} failed and {} drew random numbers; {} had the same outcome, "
        "and {} that passed were identical\n",
        counts.replayable, counts.failed, counts.random, counts.same_outcome, counts.identical);
  }

  Profiler profiler{{.thorough = false, .finds_causes = false}};
  SimulatedCounts counts;
};

TEST_F(PastSimulations, OfStellarCoresTestsGetTheChainsOutcome) {
  for (const int protocol : {23, 26, 27}) {
    const Stream all = core_stream("", protocol);
    simulate_all({{all.file}, {all.passphrase}, all.settings});
  }
  EXPECT_EQ(counts.replayable, 4'013);
}

// All but a few need contracts' code, which may not be copied.
TEST_F(PastSimulations, OfMainnetGetTheChainsOutcome) {
  const ScratchFolder folder;
  const std::optional<Path> code = environment("SOROPROF_TEST_WASM_DIR");
  for (const char* name : {"mainnet", "mainnet-27"}) {
    simulate_all({{shared_data() / name},
                  {std::string(mainnet.passphrase)},
                  shared_data() / "settings/mainnet-2026-06-18.json",
                  write_usdc_state(folder / "usdc.json"),
                  code});
  }
  EXPECT_GE(counts.replayable, code ? 375 : 1);
}

TEST_F(PastSimulations, OfTestnetGetTheChainsOutcome) {
  const Path folder = shared_data() / "protocol-29";
  simulate_all({{folder / "ledger.xdr"},
                {std::string(testnet.passphrase)},
                shared_data() / "settings/testnet-2026-10-26.json",
                folder / "state.json"});
  EXPECT_EQ(counts.same_outcome, 1);
}

}  // namespace
}  // namespace soroprof::test
