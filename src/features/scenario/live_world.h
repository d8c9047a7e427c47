// A live network as the starting point of a local call.
#pragma once

#include <memory>
#include <set>

#include "state/ledger/moment.h"
#include "state/sandbox/world.h"

namespace soroprof {

// Of `options`, it takes the protocol and the settings. `asked` gathers every key that is read.
World world_at(Moment moment, const WorldOptions& options,
               const std::shared_ptr<std::set<Bytes>>& asked);

}  // namespace soroprof
