// Values as a contract's author would write them. The text is safe to print.
#pragma once

#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "base/error.h"
#include "base/json_fwd.h"

namespace soroprof {

// An ScVal: `Balance(GDQP…4W37)`, `{amount: 5}`. Long values are cut.
std::string describe_value(ByteView value);
std::string describe_json_value(const Json& value);
// The same, uncut and not yet printable. With types, 5 reads `5u32`.
std::string whole_value(const Json& value, bool with_types);

// A value in the host's 64-bit form. An object, whose contents are elsewhere, reads `Vec(obj#3)`.
std::string describe_word(std::uint64_t word);

// A value can be too deep for JSON and still be legal.
std::string unless_too_deep(const auto& describe) {
  try {
    return describe();
  } catch (const Malformed&) {
    return "a value that is too deep to show";
  }
}

}  // namespace soroprof
