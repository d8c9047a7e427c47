// One call that a search makes, and what it used of each limit.
#pragma once

#include <chrono>

#include "model/bill.h"
#include "workload/scenario/scenario_state.h"

namespace soroprof {

// It is not an Error, since an Error only fails the call that is being tried.
struct OutOfTime : std::exception {};

// What all the work of one search shares. It does not change, so any thread may read it.
struct SearchTerms {
  std::map<Bytes, std::string> subjects;  // The name of each Wasm that is searched, by its hash.
  std::chrono::steady_clock::time_point deadline;
  std::uint64_t seed = 0;

  // Throws OutOfTime or Cancelled.
  void check_time() const;
};

// By Resource, for the limits that the network sets.
inline constexpr std::size_t limit_count =
    static_cast<std::size_t>(Resource::transaction_bytes) + 1;
using Gauges = std::array<std::uint64_t, limit_count>;

inline std::uint64_t gauge_of(const Gauges& gauges, Resource resource) {
  return gauges.at(static_cast<std::size_t>(resource));
}

// A view that is only simulated has no limit on its result, or on its transaction.
enum class Sending : std::uint8_t { sent, simulated };
inline bool binds(Resource resource, Sending sending) {
  return sending == Sending::sent ||
         (resource != Resource::event_bytes && resource != Resource::transaction_bytes);
}

// A key that a call gave another value. A key within an instance's storage counts by itself.
struct WrittenKey {
  StorageKey key;
  Bytes ledger_key;
  Bytes before;  // The XDR of its value, which is empty if it had none.
  Bytes after;

  [[nodiscard]] bool is_new() const { return before.empty(); }
  [[nodiscard]] bool has_grown() const { return !is_new() && after.size() > before.size(); }
};

struct Trial {
  std::string function;
  bool is_subject = false;
  Invocation invocation;
  Outcome outcome;
  std::vector<Limit> limits;  // Empty if it was not run to its failure.
  std::uint64_t fee = 0;      // Without rent.
  std::uint64_t rent = 0;
  std::string failure;            // Why the network would fail it, or empty.
  bool needed_discovery = false;  // Its footprint could not be guessed.
  bool ran_out = false;  // Of CPU or of memory, which takes far longer than any other failure.

  [[nodiscard]] bool passes(Sending sending = Sending::sent) const;
  // The limit that fails it, if one does.
  [[nodiscard]] std::optional<Resource> broken_limit(Sending sending = Sending::sent) const;
  // That is for want of funds, which a real caller could bring, and so is no bound.
  [[nodiscard]] bool is_refused_by_asset() const;
  // An entry that the call does not enlarge cannot fail it, and would hide a smaller one that
  // grows. So for the size of an entry, this has only those that it enlarges.
  [[nodiscard]] Gauges used() const;
  [[nodiscard]] Gauges allowed() const;

  [[nodiscard]] std::set<std::string> signers() const;
  [[nodiscard]] std::vector<WrittenKey> written_keys() const;
  // It writes nothing, publishes nothing and needs no signature.
  [[nodiscard]] bool is_view() const;
  [[nodiscard]] bool moves_funds() const;
  // False for a key of an asset's contract, none of whose calls depends on its other balances.
  [[nodiscard]] bool is_of_wasm(const StorageKey& key) const {
    return !executable_at(invocation, key.contract).wasm_hash.empty();
  }
  // The same for keys that differ only in their arguments, or in which contract of a Wasm has them.
  [[nodiscard]] std::string kind_of(const StorageKey& key) const;
  [[nodiscard]] bool uses_any(const std::set<std::string>& kinds) const;
};

// Makes the call, and commits it if the network would. A call that cannot be made fails. Throws
// OutOfTime.
Trial try_call(const SearchTerms& terms, ScenarioState& state, const ScenarioCall& call,
               std::uint64_t round = 1, Failures failures = Failures::unexplained);

}  // namespace soroprof
