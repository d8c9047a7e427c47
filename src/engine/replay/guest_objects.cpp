#include "engine/replay/guest_objects.h"

#include <algorithm>
#include <cstring>

#include "base/lists.h"

namespace soroprof {
namespace {

constexpr Word void_word = 2;
constexpr Word tag_mask = 0xff;

std::uint32_t u32_in(Word word) { return static_cast<std::uint32_t>(word >> 32); }

// The map's values for the keys that the guest lists in its memory, each as a pointer and a length.
// A key that the map lacks gives void, as in `sparse_map_unpack_to_linear_memory` in host.rs.
std::optional<std::vector<Word>> values_by_key(const ObjectContents& map, ByteView memory,
                                               std::uint32_t keys, std::uint32_t count) {
  std::vector<ByteView> names;
  names.reserve(map.items.size());
  for (ByteView rest = map.bytes; !rest.empty(); rest.remove_prefix(names.back().size() + 1))
    names.push_back(rest.substr(0, rest.find('\0')));
  if (keys + 8 * std::uint64_t{count} > memory.size()) return std::nullopt;
  std::vector<Word> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<std::uint32_t, 2> slice{};
    std::memcpy(slice.data(), memory.data() + keys + 8 * i, 8);
    if (slice[0] > memory.size()) return std::nullopt;
    const ByteView key = memory.substr(slice[0], slice[1]);
    // The SDK asks for all the keys in the map's own order, so the same position is tried first.
    const std::size_t at =
        i < names.size() && names[i] == key
            ? i
            : static_cast<std::size_t>(std::ranges::find(names, key) - names.begin());
    values.push_back(at < map.items.size() ? map.items[at] : void_word);
  }
  return values;
}

}  // namespace

Word GuestObjects::to_guest(Word word) {
  if (!is_object(word)) return word;
  table_.push_back(word);
  // A handle is the upper half of the word. Its lowest bit is 0 if it is relative
  // (`index_to_handle` in host_object.rs).
  return Word{table_.size() - 1} << 33 | (word & tag_mask);
}

Word GuestObjects::to_host(Word word) const {
  const std::size_t slot = word >> 33;
  const bool names_slot = is_object(word) && slot < table_.size() &&
                          word == (Word{slot} << 33 | (table_[slot] & tag_mask));
  return names_slot ? table_[slot] : word;
}

bool GuestObjects::write_memory(const MemoryWrite& write, const std::vector<Word>& arguments,
                                const LogReader& log, wasm::Instance& instance) {
  const ObjectContents* object = log.object(arguments.at(0));
  if (object == nullptr) return false;
  const auto argument = [&](std::size_t index) { return u32_in(arguments.at(index)); };
  const std::uint32_t destination = argument(write.destination);
  if (write.keys) {
    const std::span<const char> memory = instance.memory().bytes();
    const auto values = values_by_key(*object, {memory.data(), memory.size()},
                                      argument(*write.keys), argument(write.length));
    return values && write_values(*values, destination, instance);
  }
  if (write.of_values) return write_values(object->items, destination, instance);
  return argument(1) <= object->bytes.size() &&
         instance.write(destination, object->bytes.substr(argument(1), argument(write.length)));
}

bool GuestObjects::write_values(const std::vector<Word>& values, std::uint32_t to,
                                wasm::Instance& instance) {
  const std::vector<Word> words = mapped(values, [&](Word value) { return to_guest(value); });
  return instance.write(to, {reinterpret_cast<const char*>(words.data()), 8 * words.size()});
}

}  // namespace soroprof
