// What advice and post-mortems rest on. Most of it is measured by running the call again with one
// thing changed.
#pragma once

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/evidence.h"
#include "model/profile.h"

namespace soroprof {

// The profile must have its tree and its bill.
RawProfile with_evidence(RawProfile profile, const CallInput& input, const Recording& recording);

inline constexpr std::uint64_t cpu_ceiling = 1'000'000'000;
inline constexpr std::uint64_t memory_ceiling = std::uint64_t{256} << 20;

// With both limits raised to our ceilings, or to twice the network's where that is more.
Need need_of(const Invocation& call);

// Marks the bill's keys that the call does not need, and says what leaving them out saves.
void find_unused_keys(RawProfile& profile, const Invocation& call, const Outcome& outcome);

// What the call saves when `instance` takes the place of that contract's entry.
void measure_smaller_instance(const Invocation& call, const Outcome& outcome, ByteView instance,
                              InstanceUse& use);

// What it saves if the one account that signs for it is the transaction's source.
std::optional<FeeSaving> saving_as_source(const Invocation& call, const Outcome& outcome);

// It is empty on a protocol that has no capped extension, which is the remedy.
std::vector<TopUp> find_top_ups(const CallTree& tree, const Invocation& call,
                                const Recording& recording);

std::vector<KeyConversion> find_key_conversions(const CallTree& tree);

// The CPU that the call saves when that module's spec is `bytes` shorter.
std::uint64_t saving_of_shorter_spec(const Invocation& call, const Outcome& outcome,
                                     ByteView wasm_hash, std::uint64_t bytes);

}  // namespace soroprof
