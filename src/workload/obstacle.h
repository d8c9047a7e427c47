// For work that goes on past a call that cannot be made.
#pragma once

#include <functional>
#include <string>

#include "base/json.h"

namespace soroprof {

// Why `work` could not be done. Empty if it was.
inline std::string obstacle_to(const std::function<void()>& work) {
  const auto error = refusal_of([&] {
    decoding(std::cref(work), [](const std::string& reason) {
      return Error("it cannot be replayed: " + reason, "");
    });
  });
  return error ? error->what() : "";
}

}  // namespace soroprof
