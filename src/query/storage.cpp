#include "query/storage.h"

#include <algorithm>

#include "base/text.h"
#include "model/cost_type.h"
#include "query/labels.h"

namespace soroprof {
namespace {

constexpr auto val_deser = static_cast<std::uint16_t>(CostType::val_deser);

bool is_classic(const KeyRecord& key) { return key.contract.empty() && key.wasm.empty(); }
bool is_nonce(const KeyRecord& key) { return key.key.starts_with("temporary nonce"); }

void set_once(NodeId& place, NodeId node) {
  if (place == NodeId::root) place = node;
}

class KeyTally {
 public:
  explicit KeyTally(const Profile& profile)
      : tree_(profile.tree),
        decodes_late_(profile.run.protocol >= first_protocol_with_peak_memory),
        keys_(profile.bill.keys),
        uses_(keys_.size()),
        checks_(keys_.size()) {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      uses_[i].index = i;
      by_name_.emplace(
          std::pair(keys_[i].contract, keys_[i].wasm.empty() ? keys_[i].key : keys_[i].wasm), i);
      if (!is_classic(keys_[i]) && !is_nonce(keys_[i])) uses_[i].reads = uses_[i].writes = 0;
    }
  }

  std::vector<KeyUse> count() && {
    for (const NodeId id : tree_.ids()) {
      const Frame& frame = tree_.frame_of(id);
      if (frame.kind == FrameKind::contract) add_contract(id, frame);
      if (frame.kind == FrameKind::host && !frame.key.empty()) add_host_call(id, frame);
      if (frame.name == decode_instance_frame_name)
        add_decoding(find(frame.contract, "instance"), id);
      if (frame.name == decode_code_frame_name)
        add_decoding(find("", tree_.frame_of(tree_[id].parent).wasm), id);
      if (frame.kind == FrameKind::phase && !frame.key.empty() && !frame.is_fee)
        add_loading(id, frame);
    }
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      KeyUse& use = uses_[i];
      if (use.reads) use.reads = std::max(*use.reads, checks_[i]);
      if (decodes_late_ && !use.reads && keys_[i].size_before && !keys_[i].unused)
        use.decode_cpu.reset();
    }
    return std::move(uses_);
  }

 private:
  KeyUse* find(const std::string& contract, const std::string& key) {
    const auto found = by_name_.find({contract, key});
    return found == by_name_.end() ? nullptr : &uses_[found->second];
  }

  void add_loading(NodeId id, const Frame& frame) {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (keys_[i].key == frame.key && keys_[i].contract == frame.contract)
        *uses_[i].decode_cpu += tree_[id].self.cpu;
    }
  }

  void add_decoding(KeyUse* use, NodeId id) {
    for (const TypeCost& type : tree_[id].types) {
      if (use != nullptr && type.type == val_deser) *use->decode_cpu += type.cost.cpu;
    }
  }

  void add_contract(NodeId id, const Frame& frame) {
    code_of_.emplace(frame.contract, frame.wasm);
    for (KeyUse* use : {find(frame.contract, "instance"), find("", frame.wasm)}) {
      if (use == nullptr) continue;
      use->nodes.push_back(id);
      set_once(use->reader, id);
      if (!keys_[use->index].wasm.empty()) *use->reads += tree_[id].calls;
    }
  }

  void add_host_call(NodeId id, const Frame& frame) {
    const bool extends = frame.name.starts_with("extend_");
    const bool of_instance = frame.key.starts_with("instance");
    if (extends && of_instance) return add_extension(id, frame);
    KeyUse* use = find(frame.contract, of_instance ? "instance" : frame.key);
    if (use == nullptr || !use->reads) return;
    add_decoding(use, id);
    const std::uint64_t calls = tree_[id].calls;
    const bool writes = frame.name.starts_with("put_") || frame.name.starts_with("del_");
    use->nodes.push_back(id);
    set_once(extends ? use->extender : (writes ? use->writer : use->reader), id);
    if (writes) *use->writes += calls;
    if (frame.name.starts_with("get_")) *use->reads += calls;
    if (frame.name.starts_with("has_")) checks_[use->index] += calls;
  }

  // Of an instance, of its code, or of both.
  void add_extension(NodeId id, const Frame& frame) {
    std::string contract = frame.key == "instance" ? frame.contract : "";
    for (const KeyRecord& key : keys_) {
      if (key.key == "instance" && frame.key == "instance of " + abbreviated(key.contract))
        contract = key.contract;
    }
    const auto names = [&](const char* part) { return frame.name.find(part) != std::string::npos; };
    for (KeyUse* use : {names("instance") ? find(contract, "instance") : nullptr,
                        names("code") ? find("", code_of_[contract]) : nullptr}) {
      if (use == nullptr) continue;
      use->nodes.push_back(id);
      set_once(use->extender, id);
    }
  }

  const CallTree& tree_;
  bool decodes_late_;
  const std::vector<KeyRecord>& keys_;
  std::vector<KeyUse> uses_;
  std::vector<std::uint64_t> checks_;
  std::map<std::pair<std::string, std::string>, std::size_t> by_name_;
  std::map<std::string, std::string> code_of_;
};

}  // namespace

std::vector<KeyUse> storage_uses(const Profile& profile) { return KeyTally(profile).count(); }

std::string key_title(const Profile& profile, const KeyRecord& key) {
  return key.contract.empty() ? key.key
                              : key.key + " of " + contract_name(profile.tree, key.contract);
}

std::vector<std::string> lines_of(const CallTree& tree, const std::vector<NodeId>& charged,
                                  const std::vector<NodeId>& nodes) {
  std::vector<std::string> lines;
  for (const NodeId id : nodes) {
    // A contract's own frame starts afresh, so the line that calls it is its parent's.
    const NodeId from = tree.frame_of(id).kind == FrameKind::contract ? tree[id].parent : id;
    std::string line = label_of(tree, tree[charged[index_of(from)]].at);
    if (!line.empty() && std::ranges::count(lines, line) == 0) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace soroprof
