#include "replay/guest_objects.h"

#include <cstring>
#include <map>

namespace soroprof {
namespace {

constexpr Word void_word = 2;
constexpr Word tag_mask = 0xff;

std::uint32_t u32_in(Word word) { return static_cast<std::uint32_t>(word >> 32); }

// The values of the keys that the guest asks for, by a list of (pointer, length) pairs.
std::optional<std::vector<Word>> sparse_values(const ObjectContents& map, ByteView memory,
                                               std::uint32_t keys, std::uint32_t count) {
  std::map<ByteView, Word> by_key;
  ByteView names = map.bytes;
  for (const Word value : map.items) {
    const std::size_t end = names.find('\0');
    by_key.emplace(names.substr(0, end), value);
    names.remove_prefix(end + 1);
  }
  if (keys + 8 * std::uint64_t{count} > memory.size()) return std::nullopt;
  std::vector<Word> values;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<std::uint32_t, 2> slice{};
    std::memcpy(slice.data(), memory.data() + keys + 8 * i, 8);
    if (slice[0] > memory.size()) return std::nullopt;
    const auto found = by_key.find(memory.substr(slice[0], slice[1]));
    values.push_back(found == by_key.end() ? void_word : found->second);
  }
  return values;
}

}  // namespace

Word GuestObjects::to_guest(Word word) {
  if (!is_object(word)) return word;
  table_.push_back(word);
  return Word{table_.size() - 1} << 33 | (word & tag_mask);
}

Word GuestObjects::to_host(Word word) const {
  const std::size_t slot = word >> 33;
  const bool names_slot = is_object(word) && slot < table_.size() &&
                          word == (Word{slot} << 33 | (table_[slot] & tag_mask));
  return names_slot ? table_[slot] : word;
}

bool GuestObjects::write_memory(std::string_view function, const std::vector<Word>& arguments,
                                const LogReader& log, wasm::Instance& instance) {
  const ObjectContents* object = log.object(arguments.at(0));
  if (object == nullptr) return false;
  const auto argument = [&](std::size_t index) { return u32_in(arguments.at(index)); };
  if (function == "vec_unpack_to_linear_memory") {
    return write_values(object->items, argument(1), instance);
  }
  if (function == "map_unpack_to_linear_memory") {
    return write_values(object->items, argument(2), instance);
  }
  if (function == "sparse_map_unpack_to_linear_memory") {
    const std::span<const char> memory = instance.memory().bytes();
    const auto values =
        sparse_values(*object, {memory.data(), memory.size()}, argument(1), argument(3));
    return values && write_values(*values, argument(2), instance);
  }
  return function.ends_with("_copy_to_linear_memory") && argument(1) <= object->bytes.size() &&
         instance.write(argument(2), object->bytes.substr(argument(1), argument(3)));
}

bool GuestObjects::write_values(const std::vector<Word>& values, std::uint32_t to,
                                wasm::Instance& instance) {
  std::vector<Word> words;
  words.reserve(values.size());
  for (const Word value : values) words.push_back(to_guest(value));
  return instance.write(to, {reinterpret_cast<const char*>(words.data()), 8 * words.size()});
}

}  // namespace soroprof
