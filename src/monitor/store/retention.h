// Removes old calls.
#pragma once

#include "monitor/store/database.h"

namespace soroprof {

// Of each network, removes the calls that closed more than `days` whole days before the day of its
// latest, with all that only they used. Returns how many.
std::uint64_t remove_old_calls(Database& database, std::uint64_t days);

}  // namespace soroprof
