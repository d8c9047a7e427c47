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

struct FailedCall {
  const CallInput& input;
  const RawProfile& profile;
  const Labels& labels;
  HostError error;
  HostMessages messages;
  bool was_run = false;
  FailedSteps steps;

  // The innermost contract's frame at the failure. Null if none had been entered, or it was not
  // run.
  [[nodiscard]] const OpenFrame* frame() const;
  [[nodiscard]] bool has_entered_a_contract() const;
  // The contract that was running, if any.
  [[nodiscard]] std::string contract() const;
  // Null if its code is not at hand, or cannot be read.
  [[nodiscard]] std::shared_ptr<const ContractSpec> spec_of(const std::string& contract) const;
  // "persistent Row(1) of lab".
  [[nodiscard]] std::string title(const StorageKey& key) const;
};

// The call run again, with the values that its frames were given.
struct CallValues {
  explicit CallValues(const Invocation& invocation)
      : recording(record(invocation, Detail::values)) {}

  Recording recording;
  LogReader log{recording.log};
  FailedSteps steps = find_failed_steps(log);
};

std::optional<Cause> footprint_cause(const FailedCall& call);
std::optional<Cause> absence_cause(const FailedCall& call);
std::optional<Cause> auth_cause(const FailedCall& call);
std::optional<Cause> argument_cause(const FailedCall& call);
std::optional<Cause> unusable_input_cause(const FailedCall& call);
// Adds the key that the contract had just looked for and not found, which may be the real cause.
Cause with_absent_key(Cause cause, const FailedCall& call);

}  // namespace soroprof
