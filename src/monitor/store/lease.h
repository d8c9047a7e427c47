// A worker holds its work on a lease that expires, so that another can take over if it stops.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace soroprof {

// The machine's name and the process's number.
std::string this_worker();

// Whether `worker` may take what `holder` has until `lease_end`.
bool may_take(std::string_view worker, std::string_view holder, std::uint64_t lease_end,
              std::uint64_t now);

}  // namespace soroprof
