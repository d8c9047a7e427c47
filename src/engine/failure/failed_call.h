// All that is known of a failed call, and the rules that each recognise one kind of cause.
#pragma once

#include <memory>

#include "base/lists.h"
#include "engine/host/call_input.h"
#include "engine/host/diagnostics.h"
#include "engine/host/failed_steps.h"
#include "model/profile.h"
#include "stellar/contract_spec.h"

namespace soroprof {

// The call run again, with the values that its frames were given.
struct CallValues {
  explicit CallValues(const Invocation& invocation)
      : recording(record(invocation, Detail::values)) {}

  // The innermost contract's frame at the failure.
  [[nodiscard]] const OpenFrame& frame() const { return steps.origin.value().frames.back(); }
  // Empty if the log does not have it.
  [[nodiscard]] std::optional<Value> value(Word word) const;

  Recording recording;
  LogReader log{recording.log};
  FailedSteps steps = find_failed_steps(log);
};

struct FailedCall {
  const CallInput& input;
  const RawProfile& profile;
  const Labels& labels;
  const std::vector<Bytes>& diagnostics;
  HostError error;
  HostMessages messages = host_messages(diagnostics);
  bool was_run = false;
  FailedSteps steps;
  std::optional<Failure> failure;  // Where the replay stopped.
  mutable std::shared_ptr<const CallValues> known_values;

  // The failure that lies within this one, and that gave those messages.
  [[nodiscard]] FailedCall within(std::vector<HostMessage> inner) const;
  // The last failure that a contract caught, of which only the messages are known.
  [[nodiscard]] FailedCall caught() const;

  // The innermost contract's frame at the failure. Null if none had been entered, or it was not
  // run.
  [[nodiscard]] const OpenFrame* frame() const;
  [[nodiscard]] bool has_entered_a_contract() const;
  [[nodiscard]] bool has_panicked() const;
  // Whether the request has time for many more runs of the call.
  [[nodiscard]] bool may_experiment() const { return was_run && profile.evidence.gathered; }
  // The first use runs the call again.
  [[nodiscard]] const CallValues& values() const;
  // The contract that was running, if any.
  [[nodiscard]] std::string contract() const;
  // Null if its code is not at hand, or cannot be read.
  [[nodiscard]] std::shared_ptr<const ContractSpec> spec_of(const std::string& contract) const;

  // The name of a contract or an account, or else its short address.
  [[nodiscard]] std::string name(const std::string& address) const;
  // "persistent Row(1) of lab".
  [[nodiscard]] std::string title(const StorageKey& key) const;
  // "token::transfer(GDQP…4W37, GBRP…OX2H, 5)".
  [[nodiscard]] std::string text(const xdr::Function& function) const;
};

// The cause that the first of the rules below finds.
Cause first_cause(const FailedCall& call);

std::optional<Cause> footprint_cause(const FailedCall& call);
std::optional<Cause> absence_cause(const FailedCall& call);
std::optional<Cause> auth_cause(const FailedCall& call);
std::optional<Cause> argument_cause(const FailedCall& call);
std::optional<Cause> stored_value_cause(const FailedCall& call);
std::optional<Cause> contract_error_cause(const FailedCall& call);
std::optional<Cause> unusable_input_cause(const FailedCall& call);
// For any error of the host's that no other rule knows.
Cause host_error_cause(const FailedCall& call);

// Adds the key that the contract had just looked for and not found, which may be the real cause.
Cause with_absent_key(Cause cause, const FailedCall& call);

// What an asset contract's message means for the holders.
struct AssetRefusal {
  std::string message;  // It may be empty, if the error's name says all that is known.
  std::string remedy;
  std::string holder;
};
// Empty unless an asset contract raised the error.
std::optional<AssetRefusal> asset_refusal(const FailedCall& call);

}  // namespace soroprof
