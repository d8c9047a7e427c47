// Holds a call's outcome against what its scenario expects. An empty answer means that it is met.
#pragma once

#include "engine/host/contract_spec.h"
#include "engine/host/recording.h"

namespace soroprof {

// `expected` is an ScVal.
std::string unexpected_result(ByteView expected, const Outcome& outcome);

// `expected` is false for none, true for any, a contract error's number or name, or the host's text
// for one.
std::string unexpected_error(const Json& expected, const ContractSpec& spec,
                             const Outcome& outcome);

}  // namespace soroprof
