// Values as a contract's author would write them. The text is safe to print.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/error.h"
#include "stellar/structures.h"

namespace soroprof {

// `Balance(GDQP…4W37)`, `{amount: 5}`. Long values are cut.
std::string describe_value(const Value& value);
std::string describe_value(ByteView value);
// Each of them, with commas between.
std::string describe_values(const std::vector<Value>& values);
// One that is not cut. With types, 5 reads `5u32`.
std::string whole_value(const Value& value, bool with_types);

// A value in the host's 64-bit form. An object, whose contents are elsewhere, reads `Vec(obj#3)`.
std::string describe_word(std::uint64_t word);

// The content of a string or a symbol, with all but plain ASCII escaped, as Stellar's tools show
// it.
std::string escaped_text(ByteView content);
// "USDC", "XLM" or "pool share".
std::string asset_code(const xdr::Asset& asset);

// XDR can nest more deeply than we decode it, and still be legal.
std::string unless_too_deep(const auto& describe) {
  try {
    return describe();
  } catch (const Malformed&) {
    return "a value that is too deep to show";
  }
}

}  // namespace soroprof
