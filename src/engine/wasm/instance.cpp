#include "engine/wasm/instance.h"

#include <algorithm>
#include <cstring>

#include "base/error.h"

namespace soroprof::wasm {
namespace {

template <typename Item>
bool copy_range(std::span<Item> target, std::uint64_t to, std::span<const Item> source,
                std::uint64_t from, std::uint64_t size) {
  if (to + size > target.size() || from + size > source.size()) return false;
  if (size > 0) std::memmove(target.data() + to, source.data() + from, size * sizeof(Item));
  return true;
}

bool copy_into(LinearMemory& memory, std::uint64_t to, std::span<const char> source,
               std::uint64_t from, std::uint64_t size) {
  return memory.holds(to, size) && copy_range(memory.writable(to, size), 0, source, from, size);
}

}  // namespace

Instance::Instance(const Module& module)
    : globals_(module.globals), table_(module.table_size, no_function) {
  memory_.grow(module.initial_pages);
  for (const auto& [position, contents] : module.elements) {
    if (position && !copy_range<std::uint32_t>(table_, *position, contents, 0, contents.size())) {
      throw Malformed("an element segment does not fit its table");
    }
    elements_.push_back(position ? std::span<const std::uint32_t>() : contents);
  }
  for (const auto& [position, contents] : module.data) {
    if (position && !write(*position, contents)) {
      throw Malformed("a data segment does not fit its memory");
    }
    data_.push_back(position ? ByteView() : contents);
  }
}

bool Instance::write(std::uint64_t to, ByteView bytes) {
  return copy_into(memory_, to, bytes, 0, bytes.size());
}

bool Instance::fill_memory(std::uint64_t to, char value, std::uint64_t size) {
  if (!memory_.holds(to, size)) return false;
  std::ranges::fill(memory_.writable(to, size), value);
  return true;
}

bool Instance::copy_memory(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
  return copy_into(memory_, to, memory_.bytes(), from, size);
}

bool Instance::init_memory(std::uint32_t segment, std::uint64_t to, std::uint64_t from,
                           std::uint64_t size) {
  return copy_into(memory_, to, data_[segment], from, size);
}

bool Instance::copy_table(std::uint64_t to, std::uint64_t from, std::uint64_t size) {
  return copy_range<std::uint32_t>(table_, to, table_, from, size);
}

bool Instance::init_table(std::uint32_t segment, std::uint64_t to, std::uint64_t from,
                          std::uint64_t size) {
  return copy_range<std::uint32_t>(table_, to, elements_[segment], from, size);
}

}  // namespace soroprof::wasm
