#include "analysis/summed_profile.h"

#include "engine/host/keys.h"

namespace soroprof {

void SummedProfile::add(const Profile& call, std::uint64_t times) {
  ContractNames names = call.names;
  for (const Frame& frame : call.tree.frames()) {
    if (frame.kind == FrameKind::contract && !frame.stands_in)
      names.emplace(frame.contract, "Wasm " + frame.wasm.substr(0, 8));
  }
  const auto summed_address = [&](const std::string& address) {
    if (address.empty()) return address;
    std::string name = names.contains(address) ? names[address] : "user";
    // One address can be two contracts in two tests, so it is no identity here.
    sum_.labels.contracts[name] = {name};
    return name;
  };
  CallTree& tree = sum_.tree;
  const std::vector<FrameId> frames = mapped(call.tree.frames(), [&](Frame frame) {
    frame.contract = summed_address(frame.contract);
    if (!frame.key.empty() && frame.key.kind != KeyKind::code) {
      frame.key = key_pattern(frame.key);
      frame.key.contract = summed_address(frame.key.contract);
    }
    return tree.intern(std::move(frame));
  });
  std::vector<NodeId> places;
  for (const Node& node : call.tree.nodes()) {
    places.push_back(places.empty()
                         ? NodeId::root
                         : tree.enter({places[index_of(node.parent)],
                                       frames[index_of(node.frame)],
                                       node.site,
                                       {tree.intern_file(call.tree[node.at.file]), node.at.line}}));
    for (std::uint64_t i = 0; i < times; ++i) {
      tree[places.back()].add_costs(node);
      tree[places.back()].fuel += node.fuel;
    }
  }
  calls_ += times;
  if (call.run.status != Status::success) failed_ += times;
  sum_.labels.files.insert(call.labels.files.begin(), call.labels.files.end());
  sum_.cost_types = call.cost_types;
  sum_.cpu_per_fuel = call.cpu_per_fuel;
  sum_.run.cut_short = sum_.run.cut_short || call.run.cut_short || !call.run.divergence.empty();
  sum_.run.folded = sum_.run.folded || call.run.folded;
}

Profile SummedProfile::finish(const std::string& title) const {
  Profile whole = sum_;
  whole.tree[NodeId::root].calls = calls_;
  whole.run.name = whole.run.call = title;
  whole.run.network = "the sum of " + counted(calls_, "call", "calls");
  if (failed_ > 0) whole.run.network += ", of which " + grouped(failed_) + " failed";
  whole.is_sum = true;
  whole.timeline.step = 0;
  whole.run.cost = whole.tree.total().figures();
  return whole;
}

}  // namespace soroprof
