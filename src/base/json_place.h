// Says where in a JSON file a bad value is: its field, and its line.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"

namespace soroprof {

// The names and the indices that lead to a value.
using JsonPath = std::vector<std::string>;

struct BadValue : Malformed {
  BadValue(const std::string& reason, const Json& bad, std::size_t at = 0)
      : Malformed(reason), value(&bad), offset(at) {}

  const Json* value;   // It may have been destroyed by the time that this is caught.
  std::size_t offset;  // If not 0, the fault is in the part that ends there in to_text(*value).
};

// Runs `read` on `part`, which is at `path` in the file's `text`, or one level further down. If it
// fails to decode, this throws a Malformed that starts with the place.
void with_places(std::string_view text, const JsonPath& path, const Json& part,
                 const std::function<void()>& read);

}  // namespace soroprof
