// The mutable state of one instantiation: memory, globals, table and segments.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/wasm/linear_memory.h"
#include "engine/wasm/module.h"

namespace soroprof::wasm {

// Each bulk operation returns false, having changed nothing, when it is out of bounds.
class Instance {
 public:
  // Throws Malformed when a segment does not fit.
  explicit Instance(const Module& module);

  LinearMemory& memory() { return memory_; }
  bool write(std::uint64_t to, ByteView bytes);
  bool fill_memory(std::uint64_t to, char value, std::uint64_t size);
  bool copy_memory(std::uint64_t to, std::uint64_t from, std::uint64_t size);
  bool init_memory(std::uint32_t segment, std::uint64_t to, std::uint64_t from, std::uint64_t size);
  bool copy_table(std::uint64_t to, std::uint64_t from, std::uint64_t size);
  bool init_table(std::uint32_t segment, std::uint64_t to, std::uint64_t from, std::uint64_t size);
  void drop_data(std::uint32_t segment) { data_[segment] = {}; }
  void drop_elements(std::uint32_t segment) { elements_[segment] = {}; }

  [[nodiscard]] const std::vector<std::uint32_t>& table() const { return table_; }
  std::uint64_t* globals() { return globals_.data(); }

 private:
  LinearMemory memory_;
  std::vector<std::uint64_t> globals_;
  std::vector<std::uint32_t> table_;
  std::vector<ByteView> data_;
  std::vector<std::span<const std::uint32_t>> elements_;
};

}  // namespace soroprof::wasm
