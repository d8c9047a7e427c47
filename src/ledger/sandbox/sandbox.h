// Deploys contracts into a ledger in memory, and makes calls that the network would accept.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/sandbox/local_ledger.h"
#include "ledger/sandbox/precedents.h"
#include "ledger/sandbox/recording_host.h"
#include "ledger/sandbox/signing.h"
#include "ledger/view/ledger_view.h"
#include "model/diagnostic.h"

namespace soroprof {

// Each makes a HostFunction. An argument is an ScVal.
Bytes invoke_function(const std::string& contract, const std::string& function,
                      const std::vector<Bytes>& arguments);
Bytes upload_function(ByteView wasm);

// An auth entry that the caller has made. One that is not signed is signed as mocked auth is.
struct GivenAuth {
  Bytes entry;
  bool is_signed = true;
};

struct PreparedCall {
  Invocation invocation;  // With its footprint and signed auth, and the network's CPU limit.
  Diagnostics notes;
  std::optional<Outcome> outcome;  // Present if preparing the call has already run it.

  [[nodiscard]] Outcome run() const { return outcome ? *outcome : run_on_host(invocation); }
};

// Finding out why a call fails takes several times as long as finding that it does. One that is
// left unexplained has no footprint, and its outcome says only whether it ran out of budget.
enum class Failures : std::uint8_t { unexplained, explained };

class Sandbox {
 public:
  // `settings` must fit the ledger's protocol: see fit_prices.
  Sandbox(LedgerInfo ledger, Settings settings, FindEntry fallback = {});
  explicit Sandbox(const LedgerView& view) : Sandbox(view.ledger, view.settings, view.find) {}

  // A sandbox that goes on from this state. Neither sees what the other does afterwards, and each
  // may be used on its own thread. The time that it takes does not depend on the ledger's size.
  [[nodiscard]] Sandbox fork() const { return *this; }
  // Lets time pass, so that entries may expire. Throws an Error if the ledger's number overflows.
  void age(std::uint32_t ledgers, std::uint64_t seconds);

  LocalLedger& ledger() { return ledger_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

  // Finds a call's footprint and auth, and signs it. The call's writes reach the ledger only when
  // its outcome is committed. It is much quicker if it can follow an earlier call to that function,
  // and the invocation is the same either way.
  PreparedCall prepare(Bytes function, const std::string& source_address,
                       MissingCheckAuth missing_check_auth = MissingCheckAuth::refuse,
                       Failures failures = Failures::explained);

  // The same, but it always asks the recording host.
  PreparedCall prepare_afresh(Bytes function, const std::string& source_address);

  // The same, with just that auth, whether or not it is what the call needs.
  PreparedCall prepare_with(Bytes function, const std::string& source_address,
                            const std::vector<GivenAuth>& auth);

  // The same, where another run has shown the keys that the call uses and the auth that it needs.
  // This adds the keys that checking its auth uses. It is much quicker, since nothing runs.
  PreparedCall prepare_as_seen(Bytes function, const std::string& source_address, Discovery seen);

  // Its limits are raised: a build that is too large for the network is still worth measuring.
  Invocation prepare_upload(ByteView wasm);
  PreparedCall prepare_deployment(const std::string& name, ByteView wasm_hash,
                                  const std::vector<Bytes>& arguments,
                                  MissingCheckAuth missing_check_auth = MissingCheckAuth::refuse);

  // Each of these throws an Error that calls the contract `what`. `upload` takes any code that the
  // host takes, however large. The next two also refuse what the network's limits do not allow.
  Bytes upload(ByteView wasm, const std::string& what);
  Bytes upload_within_limits(ByteView wasm, const std::string& what);
  void deploy(const Invocation& deployment, const std::string& what);
  std::string deploy_asset(const xdr::Asset& asset);
  // If the contract takes its code from a tag, this changes the tag, as an upgrade would.
  void replace_code(const std::string& contract, ByteView wasm_hash);

  // The address at which a deployment puts a contract of that name, whatever its code.
  [[nodiscard]] std::string address_for(const std::string& name) const;
  [[nodiscard]] std::string asset_address(const xdr::Asset& asset) const;
  // Empty for an asset contract. Throws Error when there is no such contract, or its code is
  // absent.
  Bytes wasm_at(const std::string& contract);
  // The hash of that Wasm, with the same checks. It too is empty for an asset contract.
  Bytes wasm_hash_at(const std::string& contract);

  // It is told of each upload and deployment that is committed within the network's limits.
  std::function<void(const Invocation&, const Outcome&)> on_deployment;

 private:
  Invocation bare_call(Bytes function, const std::string& source_address);
  std::optional<PreparedCall> try_guess(Invocation invocation, Discovery guess);
  // `found` is what the recording host has said of the call, with all its auth granted.
  PreparedCall discover_call(Invocation invocation, const Discovery& found,
                             MissingCheckAuth missing_check_auth);
  Discovery discover_with(const std::vector<GivenAuth>& auth, Invocation& invocation,
                          StandIns& stand_ins);
  [[nodiscard]] Outcome run_upload(const Invocation& upload, const std::string& what) const;
  void commit_within_limits(const Invocation& invocation, const Outcome& outcome,
                            const std::string& failure, const std::string& remedy);

  LocalLedger ledger_;
  Settings settings_;
  Precedents precedents_;
  std::uint64_t calls_ = 0;  // Each call's random seed comes from its number.
};

}  // namespace soroprof
