#include "monitor/store/packed_tree.h"

#include <algorithm>

#include "engine/host/keys.h"
#include "formats/trace/labelled_frames.h"
#include "monitor/store/packing.h"

namespace soroprof {

void packed_fields(auto& io, LabelledFrame& it) {
  io(it.name, it.kind, it.category, it.contract, it.key, it.wasm, it.function);
}

namespace {

constexpr std::uint8_t typed_frames_version = 2;

void frame_fields(auto& io, Frame& it) {
  io(it.name, it.kind, it.phase, it.category, it.contract, it.key.kind, it.key.text, it.stands_in,
     it.wasm, it.function);
}

// Keys lose their arguments here, because those would give each user a tree of their own.
Bytes pack_frame(Frame frame) {
  const bool is_of_another = !frame.key.empty() && frame.key.contract != frame.contract;
  frame.key = key_pattern(frame.key);
  if (is_of_another) frame.key.text = "instance …";
  Packer packer{Bytes(1, typed_frames_version)};
  frame_fields(packer, frame);
  return std::move(packer.bytes);
}

void absorb(Node& sum, const Node& node) {
  sum.add_costs(node);
  append(sum.code, node.code);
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

std::size_t TreeLayout::value_count() const {
  std::size_t count = 0;
  for (const Row& row : rows) {
    count += values_of_node + values_of_type * row.types.size() +
             values_of_instruction * row.offset_steps.size();
  }
  return count;
}

PackedTree pack_tree(const RawProfile& replayed) {
  PackedTree packed;
  std::vector<StoredId> frame_ids;
  for (const Frame& frame : replayed.tree.frames()) {
    Bytes bytes = pack_frame(frame);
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

Frame unpack_frame(ByteView bytes) {
  if (!bytes.starts_with(static_cast<char>(typed_frames_version)))
    return frame_from_labels(unpack<LabelledFrame>(bytes));
  Frame frame;
  Unpacker unpacker(bytes, typed_frames_version);
  frame_fields(unpacker, frame);
  if (!frame.key.empty()) frame.key.contract = frame.contract;
  return frame;
}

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
