// Two weeks of generated traffic for the built-in example. An upgrade makes it cheaper, and then
// its team grows until paying it nears a limit.
#pragma once

#include "monitor/store/stored_call.h"

namespace soroprof {

// Fills a new store. Each kind of call is run once on the host, and stored as often as it recurs.
void make_demo_store(const std::string& store, std::uint64_t calls);

// The same call made again at another time, with a hash of its own for each `serial`.
StoredCall made_again(StoredCall call, std::uint64_t close_time, std::uint64_t serial);

}  // namespace soroprof
