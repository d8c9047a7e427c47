#include "analysis/replayed_sum.h"

#include "engine/billing/billing.h"
#include "engine/profiler/naming.h"

namespace soroprof {

Profile with_fees(RawProfile replayed) {
  Profile priced{std::move(replayed)};
  add_fee_frames(priced);
  return priced;
}

void ReplayedSum::add(const CallInput& input, Profile& priced) {
  for (const Frame& frame : priced.tree.frames()) {
    if (frame.kind != FrameKind::contract || frame.wasm.empty()) continue;
    if (!symbols_.contains(frame.wasm)) symbols_.merge(symbols_for(input, *finder_));
    if (const std::string& crate = symbols_[frame.wasm].crate; !crate.empty())
      priced.names.emplace(frame.contract, crate);
  }
  prices_.fee_per_10k_instructions = priced.bill.fee_per_10k_instructions;
  const std::vector<NodeId> places = sum_.add(priced);
  for (const NodeId id : priced.tree.ids()) {
    const std::size_t place = index_of(places[index_of(id)]);
    if (code_.size() <= place) code_.resize(place + 1);
    for (const auto& [offset, fuel] : priced.tree[id].code) code_[place][offset] += fuel;
  }
}

Profile ReplayedSum::finish(const std::string& title) const {
  const Profile replayed = sum_.finish(title);
  RawProfile raw{replayed};
  std::uint64_t left = 0;
  for (const NodeId id : raw.tree.ids()) {
    Node& node = raw.tree[id];
    const Frame& frame = raw.tree[node.frame];
    if (!frame.is_fee() || frame.phase == Phase::rounding) left += std::exchange(node.self.fee, 0);
    if (index_of(id) >= code_.size()) continue;
    for (const auto& [offset, fuel] : code_[index_of(id)]) node.code.push_back({offset, fuel});
  }
  Profile whole = symbolize(raw, symbols_);
  whole.labels.contracts = replayed.labels.contracts;
  whole.is_sum = true;
  // Within one workspace, a path names one file, whichever contracts it is compiled into.
  std::set<std::string> workspaces;
  for (const auto& [hash, table] : symbols_) {
    if (table.has_lines()) workspaces.insert(table.workspace);
  }
  if (workspaces.size() == 1) whole.labels.files.clear();
  for (const NodeId id : whole.tree.ids()) {
    Cost& own = whole.tree[id].self;
    // A call that ran out has instructions that it did not pay for.
    const std::uint64_t fee = std::min(left, prices_.stroops_for(own.cpu));
    own.fee += fee;
    left -= fee;
  }
  whole.tree[whole.tree.enter(NodeId::root, Frame::of_phase(Phase::rounding))].self.fee += left;
  return whole;
}

}  // namespace soroprof
