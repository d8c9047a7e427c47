#include "engine/billing/spare_bytes.h"

#include <algorithm>

#include "base/crypto.h"
#include "base/json.h"

namespace soroprof {
namespace {

std::uint64_t padded(std::uint64_t length) { return (length + 3) / 4 * 4; }

std::uint64_t sum_within(const Json& value, std::uint64_t (*bytes_of)(const Json&)) {
  std::uint64_t bytes = 0;
  if (!value.is_structured()) return bytes;
  for (const Json& inner : value) bytes += bytes_of(inner);
  return bytes;
}

}  // namespace

std::uint64_t field_name_bytes(const Json& value) {
  constexpr std::uint64_t tag_and_length = 8;
  std::uint64_t bytes = sum_within(value, field_name_bytes);
  const Json& fields = optional_field(value, "map");
  const auto has_name = [](const Json& item) { return field(item, "key").contains("symbol"); };
  if (!std::all_of(fields.begin(), fields.end(), has_name)) return bytes;
  for (const Json& item : fields)
    bytes += tag_and_length + padded(string_of(item["key"]["symbol"]).size());
  return bytes;
}

std::uint64_t blob_bytes(const Json& value) {
  // Keys, signatures and points on curves are shorter, and must be kept whole.
  constexpr std::uint64_t shortest = 256;
  std::uint64_t length = 0;
  if (value.contains("bytes")) length = string_of(value["bytes"]).size() / 2;
  if (value.contains("string")) length = string_of(value["string"]).size();
  return length >= shortest ? padded(length) - hash_size : sum_within(value, blob_bytes);
}

}  // namespace soroprof
