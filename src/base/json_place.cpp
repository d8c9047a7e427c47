#include "base/json_place.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

struct PlacedFault : Malformed {
  using Malformed::Malformed;
};

// The parser does not report its position, so this iterator records how much it has read.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return text[at]; }
  CountingIterator& operator++() {
    *read = ++at;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return at == other.at; }

  std::string_view text;
  std::size_t at;
  std::size_t* read;
};

// Gives `visit` each token's path and the offset of its end, until `visit` returns false.
class PathWalker {
 public:
  using Visit = std::function<bool(const JsonPath&, std::size_t end)>;

  static void walk(std::string_view text, const Visit& visit) {
    PathWalker walker(visit);
    Json::sax_parse(CountingIterator{text, 0, &walker.read_},
                    CountingIterator{text, text.size(), &walker.read_}, &walker);
  }

  bool null() { return value(read_); }
  bool boolean(bool /*value*/) { return value(read_); }
  // The parser has read one character past a number, to see that it has ended.
  bool number_integer(auto /*value*/) { return value(read_ - 1); }
  bool number_unsigned(auto /*value*/) { return value(read_ - 1); }
  bool number_float(auto /*value*/, const auto& /*text*/) { return value(read_ - 1); }
  bool string(const auto& /*value*/) { return value(read_); }
  bool binary(const auto& /*value*/) { return value(read_); }
  bool start_object(std::size_t /*size*/) { return open(std::nullopt); }
  bool start_array(std::size_t /*size*/) { return open(0); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& name) {
    path_.back() = name;
    return visit_(path_, read_);
  }
  static bool parse_error(const auto&... /*why*/) { return false; }

 private:
  explicit PathWalker(const Visit& visit) : visit_(visit) {}

  bool value(std::size_t end) {
    if (!indices_.empty() && indices_.back()) path_.back() = std::to_string((*indices_.back())++);
    return visit_(path_, end);
  }

  bool open(std::optional<std::size_t> index) {
    const bool goes_on = value(read_);
    path_.emplace_back();
    indices_.push_back(index);
    return goes_on;
  }

  bool close() {
    path_.pop_back();
    indices_.pop_back();
    return visit_(path_, read_);
  }

  const Visit& visit_;
  std::size_t read_ = 0;
  JsonPath path_;
  std::vector<std::optional<std::size_t>> indices_;  // The next one, in each open list.
};

bool extend_to(JsonPath& path, const Json& from, const Json* value) {
  if (&from == value) return true;
  if (!from.is_structured()) return false;
  for (const auto& [name, child] : from.items()) {
    path.push_back(name);
    if (extend_to(path, child, value)) return true;
    path.pop_back();
  }
  return false;
}

JsonPath path_of_fault(JsonPath path, const Json& part, const BadValue& fault) {
  if (!extend_to(path, part, fault.value) || fault.offset == 0) return path;
  PathWalker::walk(to_text(*fault.value), [&](const JsonPath& inner, std::size_t end) {
    if (end >= fault.offset) append(path, inner);
    return end < fault.offset;
  });
  return path;
}

// Gives the line and the field of `wanted` in the text. The value may have been rewritten after it
// was parsed, so this uses the longest start of the path that the text has.
std::string place_in(std::string_view text, const JsonPath& wanted) {
  JsonPath found;
  std::size_t matched = 0;
  std::size_t found_end = 0;
  PathWalker::walk(text, [&](const JsonPath& path, std::size_t end) {
    for (std::size_t skipped = 0; skipped < std::min<std::size_t>(2, path.size()); ++skipped) {
      const auto steps = std::span(path).subspan(skipped);
      if (steps.size() <= matched || std::ranges::mismatch(steps, wanted).in1 != steps.end())
        continue;
      std::tie(found, matched, found_end) = std::tuple(path, steps.size(), end);
    }
    return matched < wanted.size();
  });
  return fmt::format("at line {}, in {}", 1 + std::ranges::count(text.substr(0, found_end), '\n'),
                     clipped(joined(found, "/"), 200));
}

}  // namespace

void with_places(std::string_view text, const JsonPath& path, const Json& part,
                 const std::function<void()>& read) {
  JsonPath at = path;
  bool is_placed = false;
  decoding(
      [&] {
        try {
          read();
        } catch (const BadValue& fault) {
          at = path_of_fault(path, part, fault);
          throw;
        } catch (const PlacedFault&) {
          is_placed = true;
          throw;
        }
      },
      [&](const std::string& reason) {
        return PlacedFault(is_placed || at.empty() ? reason : place_in(text, at) + ": " + reason);
      });
}

}  // namespace soroprof
