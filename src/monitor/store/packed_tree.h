// A call tree as it is stored: stacks, a layout that lists them, and one list of numbers.
// Trees that took the same paths share a layout, and add up number by number.
#pragma once

#include <map>
#include <vector>

#include "base/bytes.h"
#include "model/profile.h"
#include "monitor/trends/traffic.h"

namespace soroprof {

struct StoredStack {
  StoredId parent = 0;  // 0 for the root.
  StoredId frame = 0;
  std::uint32_t site = no_offset;
};

struct TreeLayout {
  struct Row {
    StoredId stack = 0;
    std::vector<std::uint16_t> types;
    std::vector<std::uint32_t> offset_steps;  // Each from the instruction before.
  };

  std::uint32_t protocol = 0;
  std::uint64_t cpu_per_fuel = 0;
  std::vector<Row> rows;

  [[nodiscard]] std::size_t value_count() const;
};

void packed_fields(auto& io, TreeLayout::Row& it) { io(it.stack, it.types, it.offset_steps); }
void packed_fields(auto& io, TreeLayout& it) { io(it.protocol, it.cpu_per_fuel, it.rows); }

// A row's numbers are its own, then those of each cost type, then those of each instruction.
inline constexpr std::size_t values_of_node = 6;         // Calls, the Cost and the HeapUse.
inline constexpr std::size_t values_of_type = 4;         // The count and the Cost.
inline constexpr std::size_t values_of_instruction = 2;  // The Fuel.
using TreeValues = std::vector<std::uint64_t>;

struct PackedTree {
  StoredId id = 0;
  StoredId layout_id = 0;
  Bytes layout;
  Bytes values;
  std::map<StoredId, StoredStack> stacks;
  std::map<StoredId, Bytes> frames;
};

// `replayed` has code offsets, and no source names yet.
PackedTree pack_tree(const RawProfile& replayed);

// Throws Malformed.
Frame unpack_frame(ByteView bytes);
// Adds one row's numbers to a node, and returns a pointer to the next row's.
const std::uint64_t* add_row(const TreeLayout::Row& row, const std::uint64_t* values, Node& node);

}  // namespace soroprof
