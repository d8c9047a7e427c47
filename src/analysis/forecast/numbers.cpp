#include "analysis/forecast/numbers.h"

#include <fmt/format.h>

#include "base/error.h"

namespace soroprof {
namespace {

bool is_signed(ValueKind kind) {
  return kind == ValueKind::i32 || kind == ValueKind::i64 || kind == ValueKind::i128 ||
         kind == ValueKind::i256;
}

// Its bytes are big-endian, in two's complement.
std::optional<Wide> number_of(const Value& value) {
  if (!is_number(value.kind)) return std::nullopt;
  Wide number = is_signed(value.kind) && static_cast<std::int8_t>(value.bytes.at(0)) < 0 ? -1 : 0;
  for (const char byte : value.bytes) {
    if (__builtin_mul_overflow(number, 256, &number)) return std::nullopt;
    number += static_cast<std::uint8_t>(byte);
  }
  return number;
}

}  // namespace

std::vector<Wide> numbers_in(const Value& value) {
  std::vector<Wide> numbers;
  for_each_part(value, [&](const Value& part) {
    if (const auto number = number_of(part)) numbers.push_back(*number);
  });
  return numbers;
}

std::optional<Value> with_numbers(Value value, const std::vector<Wide>& numbers) try {
  std::size_t next = 0;
  for_each_part(value, [&](Value& part) {
    const auto old = number_of(part);
    if (!old) return;
    if (next < numbers.size() && *old != numbers[next])
      part = Value::of_number(part.kind, fmt::format("{}", numbers[next]));
    ++next;
  });
  return next == numbers.size() ? std::optional(std::move(value)) : std::nullopt;
} catch (const Malformed&) {
  return std::nullopt;
}

std::optional<std::vector<Wide>> differences(const std::vector<Wide>& before,
                                             const std::vector<Wide>& after) {
  if (before.size() != after.size()) return std::nullopt;
  std::vector<Wide> added(before.size());
  for (std::size_t i = 0; i < added.size(); ++i) {
    if (__builtin_sub_overflow(after[i], before[i], &added[i])) return std::nullopt;
  }
  return added;
}

std::optional<Wide> stepped(Wide number, Wide step, std::uint64_t times) {
  Wide result = 0;
  if (__builtin_mul_overflow(step, times, &result) ||
      __builtin_add_overflow(result, number, &result))
    return std::nullopt;
  return result;
}

}  // namespace soroprof
