// A single call, in the words that both viewers use.
#pragma once

#include <string>
#include <vector>

#include "model/frame.h"
#include "model/span.h"

namespace soroprof {

// Its arguments. In a storage call the key stands for the first and for the storage type.
std::vector<std::string> shown_arguments(const Frame& frame, const Span& span);

}  // namespace soroprof
