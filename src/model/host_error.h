// An error as the host has it: an ScError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace soroprof {

// These two are numbered as in the XDR.
enum class ErrorType : std::uint32_t {
  contract,
  wasm_vm,
  context,
  storage,
  object,
  crypto,
  events,
  budget,
  value,
  auth
};
enum class ErrorCode : std::uint32_t {
  arith_domain = 0,
  index_bounds = 1,
  invalid_input = 2,
  missing_value = 3,
  existing_value = 4,
  exceeded_limit = 5,
  invalid_action = 6,
  internal_error = 7,
  unexpected_type = 8,
  unexpected_size = 9
};

struct HostError {
  ErrorType type{};
  ErrorCode code{};  // For a contract's error, the contract's own number.

  // From the host's 64-bit form of a value.
  static HostError from_word(std::uint64_t word);
  // From the form that `text` gives, in which traces keep it and scenarios expect it.
  static std::optional<HostError> parse(std::string_view text);

  // "Error(Contract, #3)", "Error(Budget, ExceededLimit)".
  [[nodiscard]] std::string text() const;
  // In plain words: "a value is of the wrong type".
  [[nodiscard]] std::string meaning() const;

  auto operator<=>(const HostError&) const = default;
};

inline constexpr HostError budget_exceeded{ErrorType::budget, ErrorCode::exceeded_limit};
inline constexpr HostError footprint_error{ErrorType::storage, ErrorCode::exceeded_limit};
inline constexpr HostError entry_missing{ErrorType::storage, ErrorCode::missing_value};

}  // namespace soroprof
