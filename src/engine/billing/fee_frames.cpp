#include <algorithm>

#include "base/error.h"
#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "query/storage.h"

namespace soroprof {
namespace {

class FeeLayout {
 public:
  explicit FeeLayout(Profile& profile)
      : profile_(profile), tree_(profile.tree), bill_(profile.bill) {}

  void lay_out() {
    add_instructions();
    add_keys();
    for (const EventRecord& event : bill_.events)
      add(event.position.node, Phase::event_fee, event.stroops);
    add(NodeId::root, Phase::result_fee, bill_.result_fee);
    add(NodeId::root, Phase::transaction_fee, bill_.transaction_fee);
    for (const FeePart& part : bill_.over_declared) {
      if (part.stroops > 0)
        add(over_declared(), Phase::unused_resource, part.stroops, {}, part.name);
    }
    if (placed_ > bill_.fee->total())
      throw Malformed("the parts of its fee come to more than the fee");
    add(NodeId::root, Phase::rounding, bill_.fee->total() - placed_);
  }

 private:
  NodeId frame(NodeId parent, Phase phase, const StorageKey& key = {},
               const std::string& name = "") {
    Frame made =
        Frame::of_phase(phase, key.empty() ? tree_.frame_of(parent).contract : key.contract, name);
    made.key = key;
    return tree_.enter(parent, made);
  }

  NodeId over_declared() { return frame(NodeId::root, Phase::over_declared); }

  void add(NodeId parent, Phase phase, std::uint64_t stroops, const StorageKey& key = {},
           const std::string& name = "") {
    if (stroops == 0) return;
    tree_[frame(parent, phase, key, name)].self.fee += stroops;
    placed_ += stroops;
  }

  // The charge that breaks the limit is counted, but the part of it past the limit is not paid for.
  void add_instructions() {
    std::uint64_t unpaid = excess(profile_.run.cost.cpu, bill_.paid_instructions);
    std::vector<NodeId> ids = tree_.ids();
    std::ranges::reverse(ids);
    if (profile_.failure)
      std::ranges::stable_partition(
          ids, [&](NodeId id) { return id == profile_.failure->position.node; });
    for (const NodeId id : ids) {
      const std::uint64_t past_limit = std::min(unpaid, tree_[id].self.cpu);
      unpaid -= past_limit;
      placed_ += tree_[id].self.fee = bill_.stroops_for(tree_[id].self.cpu - past_limit);
    }
  }

  // The log does not show what uses an account or a trustline, but only an asset contract can write
  // one. So if just one call is to an asset contract, it is taken to be the writer.
  [[nodiscard]] NodeId only_asset_call() const {
    std::vector<NodeId> calls;
    for (const NodeId id : tree_.ids()) {
      if (tree_.frame_of(id).kind == FrameKind::contract && tree_.frame_of(id).wasm.empty())
        calls.push_back(id);
    }
    return calls.size() == 1 ? calls[0] : NodeId::root;
  }

  void add_keys() {
    const NodeId asset_call = only_asset_call();
    for (const KeyUse& use : storage_uses(profile_)) {
      const KeyRecord& key = bill_.keys[use.index];
      const auto pay = [&](Phase what, std::uint64_t stroops,
                           std::initializer_list<NodeId> places) {
        if (stroops == 0) return;
        const auto* known =
            std::ranges::find_if(places, [](NodeId id) { return id != NodeId::root; });
        NodeId parent = known != places.end() ? *known : NodeId::root;
        if (key.unused) parent = over_declared();
        if (parent == NodeId::root && key.writable && key.key.is_classic()) parent = asset_call;
        if (parent == NodeId::root) parent = frame(parent, Phase::entry_fees);
        add(parent, what, stroops, key.key);
      };
      pay(Phase::read_fee, key.read_fee, {use.reader, use.writer, use.extender});
      pay(Phase::write_fee, key.write_fee, {use.writer, use.reader, use.extender});
      pay(Phase::rent, key.rent, {use.extender, use.writer, use.reader});
    }
  }

  Profile& profile_;
  CallTree& tree_;
  const Bill& bill_;
  std::uint64_t placed_ = 0;
};

}  // namespace

void add_fee_frames(Profile& profile) {
  if (profile.bill.fee && profile.run.fidelity != Fidelity::incomplete)
    FeeLayout(profile).lay_out();
}

}  // namespace soroprof
