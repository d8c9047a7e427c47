#include "monitor/store/packed_tree.h"

#include <algorithm>
#include <cctype>

#include "monitor/store/packing.h"

namespace soroprof {

void packed_fields(auto& io, Frame& it) {
  io(it.name, it.kind, it.category, it.contract, it.key, it.wasm, it.function);
}
void packed_fields(auto& io, TreeLayout::Row& it) { io(it.stack, it.types, it.offset_steps); }
void packed_fields(auto& io, TreeLayout& it) { io(it.protocol, it.cpu_per_fuel, it.rows); }

namespace {

Frame without_arguments(Frame frame) {
  std::string pattern = key_pattern(frame.key);
  if (frame.kind == FrameKind::phase && frame.name.starts_with(frame.key))
    frame.name.replace(0, frame.key.size(), pattern);
  frame.key = std::move(pattern);
  return frame;
}

void absorb(Node& sum, const Node& node) {
  sum.calls += node.calls;
  sum.self += node.self;
  sum.heap.allocations += node.heap.allocations;
  sum.heap.bytes += node.heap.bytes;
  for (const TypeCost& type : node.types) add_type_cost(sum.types, type);
  sum.code.insert(sum.code.end(), node.code.begin(), node.code.end());
}

TreeLayout::Row row_of(StoredId stack, Node& node, TreeValues& values) {
  TreeLayout::Row row{stack};
  std::ranges::sort(node.types, {}, &TypeCost::type);
  if (!std::ranges::is_sorted(node.code, {}, &InstructionCost::offset))
    std::ranges::sort(node.code, {}, &InstructionCost::offset);
  row.offset_steps.reserve(node.code.size());
  values.insert(values.end(), {node.calls, node.self.cpu, node.self.memory, node.self.allocated,
                               node.heap.allocations, node.heap.bytes});
  for (const auto& [type, count, cost] : node.types) {
    row.types.push_back(type);
    values.insert(values.end(), {count, cost.cpu, cost.memory, cost.allocated});
  }
  std::uint32_t last = 0;
  for (const auto& [offset, fuel] : node.code) {
    row.offset_steps.push_back(offset - last);
    last = offset;
    values.push_back(fuel.billed);
    values.push_back(fuel.executed);
  }
  return row;
}

Cost cost_at(const std::uint64_t* values) { return {values[0], values[1], values[2]}; }

}  // namespace

std::string key_pattern(const std::string& key) {
  const std::size_t space = key.find(' ');
  if (space == std::string::npos) return key.empty() || key == "instance" ? key : "…";
  const std::string kind = key.substr(0, space + 1);
  if (kind == "code ") return key;
  if (kind == "trustline ") return kind + "…" + key.substr(key.rfind(' '));
  const auto is_in_name = [](unsigned char it) { return std::isalnum(it) != 0 || it == '_'; };
  const auto start = key.begin() + static_cast<std::ptrdiff_t>(kind.size());
  const auto end = std::find_if_not(start, key.end(), is_in_name);
  constexpr std::ptrdiff_t longest_symbol = 32;
  const bool is_name = start != end && end - start <= longest_symbol &&
                       std::isdigit(static_cast<unsigned char>(*start)) == 0;
  if (is_name && end == key.end()) return key;
  return is_name && *end == '(' ? std::string(key.begin(), end) + "(…)" : kind + "…";
}

std::size_t TreeLayout::value_count() const {
  std::size_t count = 0;
  for (const Row& row : rows) {
    count += values_of_node + values_of_type * row.types.size() +
             values_of_instruction * row.offset_steps.size();
  }
  return count;
}

PackedTree pack_tree(const Profile& replayed) {
  PackedTree packed;
  std::vector<StoredId> frame_ids;
  for (const Frame& frame : replayed.tree.frames()) {
    Bytes bytes = pack(without_arguments(frame));
    packed.frames.emplace(frame_ids.emplace_back(id_of(bytes)), bytes);
  }
  std::vector<StoredId> stack_ids;
  std::size_t value_count = 0;
  std::map<StoredId, Node> nodes;  // In an order that does not depend on the footprint's.
  for (const Node& node : replayed.tree.nodes()) {
    const StoredStack stack{stack_ids.empty() ? 0 : stack_ids[index_of(node.parent)],
                            frame_ids[index_of(node.frame)], node.site};
    const StoredId id = stack_ids.emplace_back(id_of(pack(stack.parent, stack.frame, stack.site)));
    packed.stacks.emplace(id, stack);
    absorb(nodes[id], node);
    value_count += values_of_node + values_of_type * node.types.size() +
                   values_of_instruction * node.code.size();
  }
  TreeLayout layout{replayed.run.protocol, replayed.cpu_per_fuel};
  TreeValues values;
  values.reserve(value_count);
  for (auto& [id, node] : nodes) layout.rows.push_back(row_of(id, node, values));
  packed.layout = pack(layout);
  packed.layout_id = id_of(packed.layout);
  packed.values = pack(values);
  packed.id = id_of(pack(packed.layout_id) + packed.values);
  return packed;
}

Frame unpack_frame(ByteView bytes) { return unpack<Frame>(bytes); }
TreeLayout unpack_layout(ByteView bytes) { return unpack<TreeLayout>(bytes); }
TreeValues unpack_values(ByteView bytes) { return unpack<TreeValues>(bytes); }

const std::uint64_t* add_row(const TreeLayout::Row& row, const std::uint64_t* values, Node& node) {
  node.calls += values[0];
  node.self += cost_at(values + 1);
  node.heap.allocations += values[4];
  node.heap.bytes += values[5];
  values += values_of_node;
  for (const std::uint16_t type : row.types) {
    add_type_cost(node.types, {type, values[0], cost_at(values + 1)});
    values += values_of_type;
  }
  std::uint32_t offset = 0;
  auto place = node.code.begin();
  for (const std::uint32_t step : row.offset_steps) {
    offset += step;
    while (place != node.code.end() && place->offset < offset) ++place;
    if (place == node.code.end() || place->offset != offset)
      place = node.code.insert(place, {offset});
    const Fuel fuel{values[0], values[1]};
    place->fuel += fuel;
    node.fuel += fuel;
    values += values_of_instruction;
  }
  return values;
}

}  // namespace soroprof
