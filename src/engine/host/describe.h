// Values and keys as a contract's author would write them. The text is safe to print.
#pragma once

#include <cstdint>
#include <string>

#include "base/bytes.h"
#include "base/json_fwd.h"

namespace soroprof {

// An ScVal: `Balance(GDQP…4W37)`, `{amount: 5}`. Long values are cut.
std::string describe_value(ByteView value);
std::string describe_json_value(const Json& value);

enum class Storage : std::uint8_t { temporary, persistent, instance };

// A contract's own key: `persistent Balance(GDQP…4W37)`.
std::string describe_data_key(ByteView value, Storage storage);

struct KeyDescription {
  std::string contract;  // Whose data it is, or empty.
  std::string text;      // For data, the same as describe_data_key gives.
  auto operator<=>(const KeyDescription&) const = default;
};

// The text with a short hash of `whole`, for keys that would otherwise read the same.
std::string marked(const std::string& text, ByteView whole);

// A LedgerKey.
KeyDescription describe_key(ByteView key);
// The same in one string, with the contract's address whole.
std::string key_label(ByteView key);

// A value in the host's 64-bit form. An object, whose contents are elsewhere, reads `Vec(obj#3)`.
std::string describe_word(std::uint64_t word);
// An error in the host's 64-bit form: `Error(Contract, #3)`.
std::string describe_error(std::uint64_t word);

}  // namespace soroprof
