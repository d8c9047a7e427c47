// JSON as people and other tools write it. Reading throws Malformed or Json::exception.
#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/error.h"
#include "base/files.h"
#include "base/json_fwd.h"

namespace soroprof {

Json parse_json(std::string_view text);
// Parses a large file without holding all of it. Each item of the list in the field `name`, at the
// top or one level down, is passed to `take` as it is read, and the list is left empty. Parsed JSON
// takes many times the memory of its text.
Json parse_json(std::string_view text, std::string_view name,
                const std::function<void(const Json&)>& take);
// On one line, or indented. Invalid UTF-8 is replaced and never throws.
std::string to_text(const Json& json, int indent = -1);

// Null for what is empty, absent or 0.
inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
inline Json or_null(std::uint64_t number) { return number == 0 ? Json() : Json(number); }
template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

// A field that must be there.
const Json& field(const Json& object, std::string_view name);
// Null when it is not there.
const Json& optional_field(const Json& object, std::string_view name);

// A whole number, quoted or not.
std::int64_t to_signed(const Json& number);
std::uint64_t to_unsigned(const Json& number);
std::uint32_t to_unsigned32(const Json& number);
std::string string_of(const Json& text);
Bytes base64_bytes(const Json& text);
Bytes hex_bytes(const Json& text);

// Runs `read`, and turns a failure to decode into `fail(reason)`.
template <typename Read, typename Fail>
auto decoding(Read read, Fail fail) {
  try {
    return read();
  } catch (const Malformed& failure) {
    throw fail(std::string(failure.what()));
  } catch (const Json::exception& failure) {
    const std::string reason = failure.what();
    throw fail(reason.substr(reason.find("] ") + 2));
  }
}

// Passes the file's text to `read`. An error calls the file "not `kind`", and gives `remedy`.
template <typename Read>
auto read_text_file(const Path& path, const std::string& kind, const std::string& remedy,
                    Read read) {
  const std::string text = read_text(path);
  return decoding([&] { return read(text); },
                  [&](const std::string& reason) {
                    return Error(path.string() + " is not " + kind + ": " + reason, remedy);
                  });
}

template <typename Read>
auto read_json_file(const Path& path, const std::string& kind, const std::string& remedy,
                    Read read) {
  return read_text_file(path, kind, remedy,
                        [&](std::string_view text) { return read(parse_json(text)); });
}

}  // namespace soroprof
