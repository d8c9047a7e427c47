#include "query/storage.h"

#include <algorithm>

#include "model/cost_type.h"

namespace soroprof {
namespace {

void set_once(NodeId& place, NodeId node) {
  if (place == NodeId::root) place = node;
}

class KeyTally {
 public:
  explicit KeyTally(const ProfileData& profile)
      : tree_(profile.tree),
        decodes_late_(profile.run.protocol >= first_protocol_with_peak_memory),
        is_folded_(profile.run.folded),
        keys_(profile.bill.keys),
        uses_(keys_.size()),
        checks_(keys_.size()) {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      uses_[i].index = i;
      const StorageKey& key = keys_[i].key;
      by_key_.emplace(key, i);
      if (!key.is_classic() && key.kind != KeyKind::nonce) uses_[i].reads = uses_[i].writes = 0;
    }
  }

  std::vector<KeyUse> count() && {
    for (const NodeId id : tree_.ids()) {
      const Frame& frame = tree_.frame_of(id);
      if (frame.kind == FrameKind::contract) add_contract(id, frame);
      if (frame.access() != StorageAccess::none) add_host_call(id, frame);
      if (frame.phase == Phase::decode_instance) add_decoding(instance(frame.contract), id);
      if (frame.phase == Phase::decode_code) add_decoding(code(tree_.caller_of(id).wasm), id);
      if (KeyUse* use = frame.phase == Phase::load_entry ? find(frame.key) : nullptr)
        *use->decode_cpu += tree_[id].self.cpu;
      if (KeyUse* use = frame.is_fee() ? find(frame.key) : nullptr) use->nodes.push_back(id);
    }
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      KeyUse& use = uses_[i];
      if (use.reads) use.reads = std::max(*use.reads, checks_[i]);
      if (is_folded_) use.reads = use.writes = std::nullopt;
      if (decodes_late_ && !use.reads && keys_[i].size_before && !keys_[i].unused)
        use.decode_cpu.reset();
    }
    return std::move(uses_);
  }

 private:
  KeyUse* find(const StorageKey& key) {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? nullptr : &uses_[found->second];
  }
  KeyUse* instance(const std::string& contract) { return find(StorageKey::instance_of(contract)); }
  KeyUse* code(const std::string& wasm) { return find(StorageKey::code_of(wasm)); }

  void add_decoding(KeyUse* use, NodeId id) {
    if (use != nullptr) *use->decode_cpu += tree_[id].charged_for(CostType::val_deser).cost.cpu;
  }

  void add_contract(NodeId id, const Frame& frame) {
    code_of_.emplace(frame.contract, frame.wasm);
    for (KeyUse* use : {instance(frame.contract), code(frame.wasm)}) {
      if (use == nullptr) continue;
      use->nodes.push_back(id);
      set_once(use->reader, id);
      if (keys_[use->index].key.kind == KeyKind::code) *use->reads += tree_[id].calls;
    }
  }

  void add_host_call(NodeId id, const Frame& frame) {
    if (frame.key.kind == KeyKind::instance) return add_extension(id, frame);
    KeyUse* use =
        frame.key.kind == KeyKind::instance_value ? instance(frame.contract) : find(frame.key);
    if (use == nullptr || !use->reads) return;
    add_decoding(use, id);
    const std::uint64_t calls = tree_[id].calls;
    const StorageAccess access = frame.access();
    use->nodes.push_back(id);
    set_once(access == StorageAccess::extend ? use->extender
                                             : (frame.writes() ? use->writer : use->reader),
             id);
    if (frame.writes()) *use->writes += calls;
    if (access == StorageAccess::get) *use->reads += calls;
    if (access == StorageAccess::has) checks_[use->index] += calls;
  }

  // A TTL extension is of an instance, of its code, or of both, as the host function's name says.
  void add_extension(NodeId id, const Frame& frame) {
    const std::string& contract = frame.key.contract;
    const auto names = [&](const char* part) { return frame.name.find(part) != std::string::npos; };
    for (KeyUse* use : {names("instance") ? instance(contract) : nullptr,
                        names("code") ? code(code_of_[contract]) : nullptr}) {
      if (use == nullptr) continue;
      use->nodes.push_back(id);
      set_once(use->extender, id);
    }
  }

  const CallTree& tree_;
  bool decodes_late_;
  bool is_folded_;  // Any count would leave out the calls that are folded.
  const std::vector<KeyRecord>& keys_;
  std::vector<KeyUse> uses_;
  std::vector<std::uint64_t> checks_;
  std::map<StorageKey, std::size_t> by_key_;
  std::map<std::string, std::string> code_of_;
};

}  // namespace

std::vector<KeyUse> storage_uses(const ProfileData& profile) { return KeyTally(profile).count(); }

std::vector<SourceLine> source_lines_of(const CallTree& tree, const std::vector<NodeId>& charged,
                                        const std::vector<NodeId>& nodes) {
  std::vector<SourceLine> lines;
  for (const NodeId id : nodes) {
    // A fee is placed where the key is most likely used, which is no proof of a line.
    if (tree.frame_of(id).is_fee()) continue;
    // A contract's own frame is charged to no line, so the calling line is taken from its parent.
    const NodeId from = tree.frame_of(id).kind == FrameKind::contract ? tree[id].parent : id;
    const SourceLine line = tree[charged[index_of(from)]].at;
    if (line.line != 0) add_once(lines, line);
  }
  return lines;
}

std::vector<std::string> lines_of(const Profile& profile, const std::vector<NodeId>& charged,
                                  const std::vector<NodeId>& nodes) {
  return mapped(source_lines_of(profile.tree, charged, nodes),
                [&](SourceLine at) { return profile.label(at); });
}

}  // namespace soroprof
