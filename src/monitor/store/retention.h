// Removes old calls.
#pragma once

#include "monitor/store/database.h"

namespace soroprof {

// Removes the calls that closed more than `days` whole days before the day of their network's
// latest call, and the rows that only they used. Returns how many calls were removed.
std::uint64_t remove_old_calls(Database& database, std::uint64_t days);

}  // namespace soroprof
