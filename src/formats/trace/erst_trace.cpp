#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/trace/trace.h"

namespace soroprof {
namespace {

std::string text_field(const Json& object, std::string_view name) {
  const Json& value = optional_field(object, name);
  return value.is_string() ? printable(string_of(value)) : "";
}

// As Erst reads it: anything but a positive number is zero, and fractions are dropped.
std::uint64_t gas_of(const Json& state) {
  constexpr double most = 1e15;  // So that no sum of them overflows.
  const Json& gas = optional_field(optional_field(state, "host_state"), "gas_used");
  if (!gas.is_number() || gas.get<double>() <= 0) return 0;
  if (gas.get<double>() > most) throw Malformed("a gas_used is too large");
  return static_cast<std::uint64_t>(gas.get<double>());
}

Frame frame_of(const Json& state, std::size_t index) {
  Frame frame{.name = text_field(state, "function"), .contract = text_field(state, "contract_id")};
  if (!frame.name.empty() && !frame.contract.empty()) {
    frame.kind = FrameKind::contract;
    frame.category = Category::guest;
  }
  if (frame.name.empty()) frame.name = text_field(state, "operation");
  if (frame.name.empty()) frame.name = fmt::format("step_{}", index);
  return frame;
}

std::string value_text(const Json& value) {
  constexpr std::size_t longest = 120;
  return clipped(printable(value.is_string() ? string_of(value) : to_text(value)), longest);
}

Span span_of(const Json& state, NodeId node, std::uint64_t start_cpu) {
  Span span{.position = {node},
            .start_cpu = start_cpu,
            .end_cpu = start_cpu + gas_of(state),
            .result = text_field(state, "error")};
  span.ok = span.result.empty();
  for (const Json& argument : optional_field(state, "arguments"))
    span.arguments.push_back(value_text(argument));
  const Json& result = optional_field(state, "return_value");
  if (span.ok && !result.is_null()) span.result = value_text(result);
  return span;
}

}  // namespace

bool is_erst_trace(const Json& file) { return file.contains("states") && !file.contains("format"); }

RawProfile read_erst_trace(const Json& file) {
  const Json& states = field(file, "states");
  if (!states.is_array() && !states.is_null()) throw Malformed("\"states\" is not a list");
  RawProfile profile;
  RunInfo& run = profile.run;
  std::size_t index = 0;
  for (const Json& state : states) {
    const NodeId id = profile.tree.enter(NodeId::root, frame_of(state, index++));
    const std::string& contract = profile.tree.frame_of(id).contract;
    profile.names[contract] = contract;
    const std::uint64_t gas = gas_of(state);
    profile.spans.kept.push_back(span_of(state, id, run.cost.cpu));
    ++profile.tree[id].calls;
    profile.tree[id].self.cpu += gas;
    run.cost.cpu += gas;
    if (gas > 0) profile.timeline.add({run.cost.cpu, 0, {id}});
    if (std::string error = text_field(state, "error"); !error.empty()) {
      run.status = Status::failed;
      run.result = std::move(error);
    }
  }
  run.transaction = text_field(file, "transaction_hash");
  run.name = run.transaction.empty() ? "erst" : run.transaction;
  run.call = "Erst trace " + run.transaction;
  run.network = "not recorded";
  run.cause = "the costs are the trace's gas_used, which Erst wrote and we did not measure";
  if (run.cost.cpu == 0) run.notes.push_back(diagnostic(note::no_costs));
  return profile;
}

}  // namespace soroprof
