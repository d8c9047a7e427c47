#include "analysis/summed_profile.h"

#include "engine/host/keys.h"
#include "stellar/value.h"

namespace soroprof {

StorageKey NamedKeys::summed(const StorageKey& key) {
  constexpr std::size_t most_of_a_kind = 32;
  const auto is = [&](ValueKind kind) {
    return key.id.starts_with(big_endian32(static_cast<std::uint32_t>(kind)));
  };
  if (key.is_classic() || !(is(ValueKind::string) || is(ValueKind::u32))) return key_pattern(key);
  std::set<std::string>& ids = ids_[key.kind];
  if (ids.size() < most_of_a_kind) ids.insert(key.id);
  return ids.contains(key.id) ? StorageKey{key.kind, key.contract, "", describe_key(key)}
                              : key_pattern(key);
}

std::vector<NodeId> SummedProfile::add(const Profile& call) {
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
      frame.key = named_keys_ != nullptr ? named_keys_->summed(frame.key) : key_pattern(frame.key);
      frame.key.contract = summed_address(frame.key.contract);
    }
    return tree.intern(std::move(frame));
  });
  std::vector<NodeId> places = tree.graft(call.tree, frames);
  for (const NodeId id : call.tree.ids()) {
    Node& summed = tree[places[index_of(id)]];
    summed.add_costs(call.tree[id]);
    summed.fuel += call.tree[id].fuel;
  }
  ++calls_;
  if (call.run.status != Status::success) ++failed_;
  sum_.labels.files.insert(call.labels.files.begin(), call.labels.files.end());
  sum_.cost_types = call.cost_types;
  sum_.cpu_per_fuel = call.cpu_per_fuel;
  sum_.run.cut_short = sum_.run.cut_short || call.run.cut_short || !call.run.divergence.empty();
  sum_.run.folded = sum_.run.folded || call.run.folded;
  return places;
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
