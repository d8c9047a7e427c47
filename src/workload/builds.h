// Which of a workload's code a new build is to replace.
#pragma once

#include "workload/workload.h"

namespace soroprof {

// Empty for an asset contract, and for code that the call does not hold.
Bytes wasm_at(const Invocation& call, const std::string& contract);

// Of the functions that either Wasm has, the percentage that both have.
std::size_t likeness(const Bytes& first, const Bytes& second);
// Two builds that are less alike than this are not taken for the same contract.
inline constexpr std::size_t least_likeness = 75;

// `name` is that of a contract or of its package. If it is empty, the contract is the workload's
// only one, or the one with most of the same functions. Throws an Error unless just one fits.
const WorkloadContract& contract_replaced_by(const Workload& workload, const std::string& name,
                                             const Bytes& wasm);

}  // namespace soroprof
