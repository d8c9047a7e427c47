// Where the JSON of each server and SDK keeps the parts of a transaction.
#pragma once

#include "ledger/history/held_transaction.h"

namespace soroprof {

// Empty if it has no shape that is known. Throws Malformed or Json::exception.
std::optional<HeldTransaction> held_in_json(const Json& file);

}  // namespace soroprof
