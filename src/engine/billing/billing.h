// A call's limits, its fee, and what each key, event and frame paid of that.
#pragma once

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/bill.h"
#include "model/profile.h"
#include "model/run_info.h"

namespace soroprof {

// A local call has no envelope, so it is taken to declare exactly what it uses. So is a simulation
// that fails whatever it declares.
Invocation as_declared(const CallInput& input, const Outcome& outcome);

// One key's part of the rent that the call pays.
std::uint64_t rent_of(const Invocation& call, const EntryChange& change);

// Why the network would refuse a local call that the host has passed, or an empty string.
std::string check_local_call(const Invocation& call, const Outcome& outcome);

// Only a call that succeeds pays for rent and events. `events` says where each was published.
Bill bill_for(const CallInput& input, const Outcome& outcome, Status status,
              std::vector<EventRecord> events);
// For a call that could not be replayed: what its envelope and the chain's record show.
Bill bill_from_chain(const CallInput& input);

// Notes for the report if TTLs were assumed, or if the fee is not the one that the chain charged.
Diagnostics notes_on_bill(const CallInput& input, const Bill& bill);

// Gives each node the fee for its instructions, and adds frames for all else that was paid for.
// Each is rounded down, and what that leaves of the total is the frame `rounding`. The tree must be
// named already, because naming splits its nodes.
void add_fee_frames(Profile& profile);

}  // namespace soroprof
