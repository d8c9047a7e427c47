// One contract call or host call, in the order in which they began. A trace does not keep these:
// running it again rebuilds them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/timeline.h"

namespace soroprof {

struct Span {
  std::optional<std::size_t> parent;
  Position position;  // Its node, which it shares with every call on the same path.
  std::uint64_t start_cpu = 0;
  std::uint64_t end_cpu = 0;
  std::uint64_t end_memory = 0;  // Held when it ended.
  // Printable. An object whose contents were not recorded reads `Vec(obj#3)`.
  std::vector<std::string> arguments;
  std::string result;  // The error, unless `ok`.
  bool ok = false;
};

struct Spans {
  std::vector<Span> kept;
  std::uint64_t left_out = 0;  // Those that came after the limit was reached.
};

}  // namespace soroprof
