#include "base/json.h"

#include <fmt/format.h>

#include <charconv>

#include "base/json_place.h"
#include "base/text.h"

namespace soroprof {
namespace {

// Copying and printing JSON recurse, so depth is limited before anything is built.
constexpr std::size_t max_depth = 2000;

void check_depth(std::string_view text) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted && letter == '\\') ++at;
    if (quoted) continue;
    if ((letter == ']' || letter == '}') && depth > 0) --depth;
    if ((letter == '[' || letter == '{') && ++depth > max_depth) {
      throw Malformed(fmt::format("it nests more than {} levels deep", max_depth));
    }
  }
}

[[noreturn]] void expected(std::string_view what, const Json& found) {
  throw BadValue(fmt::format("expected {}, found {}", what, clipped(to_text(found), 40)), found);
}

template <typename Integer>
Integer to_integer(const Json& number, std::string_view what) {
  std::string text = number.is_string() ? std::string(trimmed(string_of(number))) : to_text(number);
  // Some tools write every number as a float. Up to 15 digits that loses nothing.
  if (text.ends_with(".0") && text.size() <= 17) text.resize(text.size() - 2);
  Integer value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size()) expected(what, number);
  return value;
}

Json parse_with(std::string_view text, const Json::parser_callback_t& keep) {
  if (trimmed(text).empty()) throw Malformed("it is empty");
  check_depth(text);
  try {
    return Json::parse(text, keep);
  } catch (const Json::exception& failure) {
    const std::string reason = failure.what();
    throw Malformed(clipped(reason.substr(reason.find("] ") + 2), 200));
  }
}

}  // namespace

Json parse_json(std::string_view text) { return parse_with(text, nullptr); }

Json parse_json(std::string_view text, std::string_view name,
                const std::function<void(const Json&)>& take) {
  using Event = Json::parse_event_t;
  bool after_name = false;
  int item_depth = 0;
  return parse_with(text, [&](int depth, Event event, const Json& part) {
    if (item_depth == 0) {
      if (after_name && event == Event::array_start) item_depth = depth + 1;
      after_name = event == Event::key && depth <= 2 && string_of(part) == name;
      return true;
    }
    if (depth < item_depth) item_depth = 0;
    if (depth != item_depth || event == Event::object_start || event == Event::array_start)
      return true;
    take(part);
    return false;
  });
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& optional_field(const Json& object, std::string_view name) {
  static const Json null;
  const auto found = object.find(std::string(name));
  return found == object.end() ? null : *found;
}

const Json& field(const Json& object, std::string_view name) {
  const auto found = object.find(std::string(name));
  if (found == object.end())
    throw BadValue(fmt::format("the field \"{}\" is missing", name), object);
  return *found;
}

std::int64_t to_signed(const Json& number) {
  return to_integer<std::int64_t>(number, "a whole number");
}

std::uint64_t to_unsigned(const Json& number) {
  if (number.is_number_unsigned()) return number.get<std::uint64_t>();
  return to_integer<std::uint64_t>(number, "a whole number of 0 or more");
}

std::uint32_t to_unsigned32(const Json& number) {
  const std::uint64_t value = to_unsigned(number);
  if (value > UINT32_MAX) expected("a number below 2^32", number);
  return static_cast<std::uint32_t>(value);
}

std::string string_of(const Json& text) {
  if (!text.is_string()) expected("a string", text);
  return text.get<std::string>();
}

Bytes base64_bytes(const Json& text) {
  auto bytes = from_base64(string_of(text));
  if (!bytes) expected("base64", text);
  return std::move(*bytes);
}

Bytes hex_bytes(const Json& text) {
  auto bytes = from_hex(string_of(text));
  if (!bytes) expected("hex digits", text);
  return std::move(*bytes);
}

}  // namespace soroprof
