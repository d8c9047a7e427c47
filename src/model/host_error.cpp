#include "model/host_error.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"

namespace soroprof {
namespace {

using Words = std::array<std::string_view, 10>;
constexpr Words type_names = {"Contract", "WasmVm", "Context", "Storage", "Object",
                              "Crypto",   "Events", "Budget",  "Value",   "Auth"};
constexpr Words code_names = {"ArithDomain",    "IndexBounds",   "InvalidInput",  "MissingValue",
                              "ExistingValue",  "ExceededLimit", "InvalidAction", "InternalError",
                              "UnexpectedType", "UnexpectedSize"};

std::optional<std::uint32_t> number_of(const Words& names, std::string_view word) {
  const auto* found = std::ranges::find(names, word);
  if (found != names.end()) return found - names.begin();
  const auto number = word.starts_with('#') ? parse_unsigned(word.substr(1)) : std::nullopt;
  return number && *number <= UINT32_MAX ? std::optional<std::uint32_t>(*number) : std::nullopt;
}

}  // namespace

HostError HostError::from_word(std::uint64_t word) {
  return {static_cast<ErrorType>(static_cast<std::uint32_t>(word) >> 8),
          static_cast<ErrorCode>(word >> 32)};
}

std::optional<HostError> HostError::parse(std::string_view text) {
  if (!text.starts_with("Error(") || !text.ends_with(')')) return std::nullopt;
  const std::vector<std::string> parts = split(text.substr(6, text.size() - 7), ',');
  const auto type = number_of(type_names, trimmed(parts.front()));
  const auto code = number_of(code_names, trimmed(parts.back()));
  if (parts.size() != 2 || !type || !code) return std::nullopt;
  return HostError{static_cast<ErrorType>(*type), static_cast<ErrorCode>(*code)};
}

std::string HostError::text() const {
  const auto word = [](const Words& names, auto value, bool has_name) {
    const auto number = static_cast<std::uint32_t>(value);
    return has_name && number < names.size() ? std::string(names[number])
                                             : fmt::format("#{}", number);
  };
  return fmt::format("Error({}, {})", word(type_names, type, true),
                     word(code_names, code, type != ErrorType::contract));
}

std::string HostError::meaning() const {
  constexpr Words subjects = {"",
                              "in the contract's Wasm",
                              "in a call between contracts",
                              "in storage",
                              "in a host object",
                              "in a cryptographic check",
                              "in an event",
                              "in the budget",
                              "in a value",
                              "in authorisation"};
  constexpr Words faults = {"arithmetic overflowed or divided by zero",
                            "an index was out of bounds",
                            "an input was not valid",
                            "something that was needed is missing",
                            "something was there already",
                            "a limit was passed",
                            "something was done that is not allowed",
                            "the host met a fault of its own",
                            "a value was of the wrong type",
                            "a value was of the wrong size"};
  const auto subject = static_cast<std::size_t>(type);
  const auto fault = static_cast<std::size_t>(code);
  if (type == ErrorType::contract) return fmt::format("a contract raised its error #{}", fault);
  if (subject >= subjects.size() || fault >= faults.size()) return "the host failed with " + text();
  return fmt::format("{}, {}", faults.at(fault), subjects.at(subject));
}

}  // namespace soroprof
