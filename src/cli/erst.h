// Erst's options that mean nothing here. Each is refused by name, with what to use instead.
#pragma once

#include <vector>

#include "cli/command.h"

namespace soroprof {

std::vector<Refusal> erst_refusals();

}  // namespace soroprof
