#include "analysis/forecast/breakdown.h"

#include <algorithm>

#include "analysis/summed_profile.h"
#include "base/task.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "query/lines.h"

namespace soroprof {
namespace {

// All that was paid by the calls that one example stands for.
struct ExampleUse {
  std::uint64_t calls = 0;
  std::uint64_t work = 0;
  std::uint64_t rent = 0;
  std::map<StorageKey, std::uint64_t> keys;
};

struct Place {
  std::string contract;
  std::string function;
  std::string key;
  std::string line;
};

std::string name_in(const ContractNames& names, const std::string& address_or_hash) {
  const auto found = names.find(address_or_hash);
  return found != names.end() ? found->second : abbreviated(address_or_hash);
}

std::string owner_in(const ContractNames& names, const StorageKey& key) {
  return name_in(names, key.kind == KeyKind::code ? key.id : key.contract);
}

std::string pattern_of(const StorageKey& key) {
  if (key.kind == KeyKind::nonce) return "nonce";
  return key.kind == KeyKind::code ? "code" : key_pattern(key).text;
}

std::vector<ChargeRow> ranked_rows(const std::map<std::string, Charges>& by_name) {
  std::vector<ChargeRow> rows = mapped(by_name, [](const auto& it) {
    return ChargeRow{it.second, it.first};
  });
  std::ranges::stable_sort(rows, std::greater(), &Charges::total);
  return rows;
}

class BillSplitter {
 public:
  BillSplitter(const Payments& payments, SymbolFinder& symbols, ReplayOptions options)
      : payments_(payments), names_(payments.names), finder_(symbols), options_(options) {
    options_.thorough = false;
  }

  Breakdown split() && {
    for (const auto& [example, use] : uses()) add(payments_.receipts.examples()[example], use);
    add_upkeep();
    return {ranked_rows(contracts_), ranked_rows(functions_), ranked_rows(keys_),
            ranked_rows(lines_),     sum_.finish("the bill"), std::move(symbols_)};
  }

 private:
  [[nodiscard]] std::map<std::size_t, ExampleUse> uses() const {
    std::map<std::size_t, ExampleUse> by_example;
    for (std::size_t id = 0; id < payments_.counts.size(); ++id) {
      const Receipt& receipt = payments_.receipts.all()[id];
      const std::uint64_t count = payments_.counts[id];
      if (count == 0 || receipt.kind == Receipt::Kind::failure) continue;
      ExampleUse& use = by_example[receipt.example];
      use.calls += receipt.kind == Receipt::Kind::call ? count : 0;
      use.work += receipt.work * count;
      use.rent += receipt.rent * count;
      for (const auto& [place, stroops] : receipt.keys)
        use.keys[payments_.receipts.examples()[receipt.example].rented.at(place)] +=
            stroops * count;
    }
    return by_example;
  }

  void charge(const Place& place, BillPart part, std::uint64_t stroops) {
    if (stroops == 0) return;
    contracts_[place.contract].*part += stroops;
    functions_[place.function].*part += stroops;
    keys_[place.key].*part += stroops;
    lines_[place.line].*part += stroops;
  }

  // What no frame says is another contract's belongs to the one that the transaction is for.
  [[nodiscard]] std::string contract_at(const CallTree& tree, NodeId id,
                                        const CallInput& input) const {
    const StorageKey& key = tree.frame_of(id).key;
    if (key.kind == KeyKind::code) return owner_in(names_, key);
    for (; id != NodeId::root; id = tree[id].parent) {
      if (names_.contains(tree.frame_of(id).contract)) return names_.at(tree.frame_of(id).contract);
    }
    const CallSummary call = summarize_call(input.invocation.function);
    if (call.kind == HostFunctionKind::invoke_contract) return name_in(names_, call.contract);
    const bool has_own_name = call.kind == HostFunctionKind::create_contract &&
                              names_.contains(created_address(input.invocation));
    return name_in(names_,
                   has_own_name ? created_address(input.invocation) : to_hex(call.wasm_hash));
  }

  // Multiplies the example's costs by its calls, and gives each key the rent that they all paid.
  // Returns what that has placed of their other fees, and of their rent.
  static std::pair<std::uint64_t, std::uint64_t> scale(CallTree& tree, ExampleUse use) {
    std::uint64_t work = 0;
    std::uint64_t rent = 0;
    for (const NodeId id : tree.ids()) {
      Node& node = tree[id];
      const Frame& frame = tree.frame_of(id);
      const auto times = [&](Cost& cost) {
        cost = {cost.cpu * use.calls, cost.memory * use.calls, cost.allocated * use.calls,
                cost.fee * use.calls};
      };
      times(node.self);
      node.calls *= use.calls;
      node.fuel = {node.fuel.billed * use.calls, node.fuel.executed * use.calls};
      node.heap = {node.heap.allocations * use.calls, node.heap.bytes * use.calls};
      for (TypeCost& type : node.types) {
        type.count *= use.calls;
        times(type.cost);
      }
      if (frame.phase == Phase::rounding) node.self.fee = 0;
      if (frame.phase == Phase::rent) node.self.fee = std::exchange(use.keys[frame.key], 0);
      (frame.phase == Phase::rent ? rent : work) += node.self.fee;
    }
    return {work, rent};
  }

  void add(const Example& example, const ExampleUse& use) {
    stop_if_cancelled();
    const PayingRow& row = payments_.rows[example.row];
    CallInput input = example.input;
    input.names.insert(names_.begin(), names_.end());
    const ProfiledCall call = Profiler(options_, &finder_).profile(std::move(input));
    symbols_.insert(call.symbols().begin(), call.symbols().end());
    Profile profile = profile_of(call);
    names_.insert(profile.names.begin(), profile.names.end());
    CallTree& tree = profile.tree;
    const auto [work, rent] = scale(tree, use);
    const auto add_frame = [&](Phase phase, std::uint64_t stroops) {
      const NodeId id = tree.enter(NodeId::root, Frame::of_phase(phase));
      tree[id].self.fee += stroops;
      return id;
    };
    add_frame(Phase::rounding, (example.work * use.calls) - work);
    add_frame(Phase::unattributed, use.work - (example.work * use.calls));

    const std::vector<NodeId> charged = charged_lines(tree);
    const BillPart of_work = row.is_deployment ? &Charges::deploy : &Charges::calls;
    const BillPart of_rent = row.is_deployment ? &Charges::deploy : &Charges::rent;
    for (const NodeId id : tree.ids()) {
      const Frame& frame = tree.frame_of(id);
      if (tree[id].self.fee == 0) continue;
      const bool is_for_key = frame.is_fee() && !frame.key.empty();
      const Place place{contract_at(tree, id, example.input), row.name,
                        is_for_key ? pattern_of(frame.key) : "",
                        line_label(profile, tree[charged[index_of(id)]].at)};
      charge(place, frame.phase == Phase::rent ? of_rent : of_work, tree[id].self.fee);
      if (frame.phase == Phase::rent && row.is_deployment)
        origins_.emplace(key_pattern(frame.key), place);
    }
    add_frame(Phase::rounding, use.rent - rent);
    charge({contract_at(tree, NodeId::root, example.input), row.name}, of_rent, use.rent - rent);
    add_to_sum(profile, row.is_deployment ? std::vector<std::string>{"deployment", row.name}
                                          : std::vector{row.name});
  }

  // Many contracts have a src/lib.rs, and one call's labels tell apart only its own.
  [[nodiscard]] std::string line_label(const Profile& profile, SourceLine at) {
    if (at.line == 0) return "";
    const SourceFile& file = profile.tree[at.file];
    const std::string workspace = symbols_.contains(file.wasm) ? symbols_[file.wasm].workspace : "";
    const bool is_first = workspaces_.emplace(file.path, workspace).first->second == workspace;
    return (is_first ? "" : name_in(names_, file.wasm) + "/") + file.path + ":" +
           std::to_string(at.line);
  }

  // An entry's upkeep goes to the transaction and the line that made it.
  void add_upkeep() {
    Profile profile;
    for (const auto& [ledger_key, stroops] : payments_.upkeep) {
      const StorageKey key = storage_key_of(ledger_key);
      const auto origin = origins_.find(key_pattern(key));
      Place place = origin != origins_.end() ? origin->second : Place{.function = "upkeep"};
      place.contract = owner_in(names_, key);
      place.key = pattern_of(key);
      charge(place, &Charges::upkeep, stroops);
      Frame frame = Frame::of_phase(Phase::rent, key.contract);
      frame.key = key;
      profile.tree[profile.tree.enter(NodeId::root, frame)].self.fee += stroops;
    }
    if (payments_.upkeep.empty()) return;
    profile.cost_types = cost_types_;
    profile.cpu_per_fuel = cpu_per_fuel_;
    add_to_sum(profile, {"upkeep"});
  }

  void add_to_sum(Profile& profile, const std::vector<std::string>& path) {
    CallTree whole;
    NodeId top = NodeId::root;
    for (const std::string& name : path)
      top = whole.enter(top, Frame::of_phase(Phase::other, "", name));
    const std::vector<FrameId> frames = mapped(profile.tree.frames(), [&](Frame frame) {
      if (frame.key.kind == KeyKind::code) frame.key.text = kind_of_key(frame.key, names_);
      return whole.intern(std::move(frame));
    });
    const std::vector<NodeId> places = whole.graft(profile.tree, frames, top);
    for (const NodeId id : profile.tree.ids()) {
      whole[places[index_of(id)]].add_costs(profile.tree[id]);
      whole[places[index_of(id)]].fuel += profile.tree[id].fuel;
    }
    profile.tree = std::move(whole);
    profile.names = names_;
    cost_types_ = profile.cost_types;
    cpu_per_fuel_ = profile.cpu_per_fuel;
    sum_.add(profile);
  }

  const Payments& payments_;
  ContractNames names_;
  SymbolFinder& finder_;
  ReplayOptions options_;
  std::map<std::string, Charges> contracts_;
  std::map<std::string, Charges> functions_;
  std::map<std::string, Charges> keys_;
  std::map<std::string, Charges> lines_;
  std::map<StorageKey, Place> origins_;            // By the pattern of the key.
  std::map<std::string, std::string> workspaces_;  // The first that had a file of each path.
  Symbols symbols_;
  std::vector<std::string> cost_types_;
  std::uint64_t cpu_per_fuel_ = 0;
  SummedProfile sum_;
};

}  // namespace

Breakdown break_down_bill(const Payments& payments, SymbolFinder& symbols,
                          const ReplayOptions& options) {
  return BillSplitter(payments, symbols, options).split();
}

std::string kind_of_key(const StorageKey& key, const ContractNames& names) {
  return pattern_of(key) + " of " + owner_in(names, key);
}

}  // namespace soroprof
