#include "engine/replay/cost_attribution.h"

#include <algorithm>

#include "base/text.h"

namespace soroprof {

Charge take(std::vector<Charge>& charges, const Charge& wanted) {
  const auto found = std::ranges::find(charges, wanted.type, &Charge::type);
  if (found == charges.end()) return {wanted.type};
  const Charge taken{wanted.type, std::min(wanted.count, found->count),
                     std::min(wanted.cpu, found->cpu), std::min(wanted.memory, found->memory)};
  found->count -= taken.count;
  found->cpu -= taken.cpu;
  found->memory -= taken.memory;
  if (found->count == 0 && found->cpu == 0 && found->memory == 0) charges.erase(found);
  return taken;
}

Charge take_all(std::vector<Charge>& charges, CostType type) {
  return take(charges, {type, UINT64_MAX, UINT64_MAX, UINT64_MAX});
}

CostAttribution::CostAttribution(RawProfile& profile, const Settings& settings,
                                 std::size_t max_nodes, Folding* folding)
    : profile_(profile),
      settings_(settings),
      sample_due_(profile.timeline.due()),
      linear_memory_(1),
      max_nodes_(max_nodes),
      folding_(folding) {}

NodeId CostAttribution::enter(const Edge& edge) {
  if (!makes_nodes()) return not_replayed_ ? *not_replayed_ : *fold_;
  const NodeId node = tree().enter(edge);
  if (index_of(node) >= max_nodes_ && !folds()) throw wasm::TooManyPaths();
  return node;
}

NodeId CostAttribution::call(const Edge& edge, std::uint64_t times) {
  const NodeId node = enter(edge);
  if (makes_nodes()) tree()[node].calls += times;
  return node;
}

Edge CostAttribution::edge(NodeId parent, Phase phase, std::string name) {
  return {parent,
          tree().intern(Frame::of_phase(phase, tree().frame_of(parent).contract, std::move(name)))};
}

void CostAttribution::charge(const Charge& charge, NodeId node) {
  if (charge.count == 0 && charge.cpu == 0 && charge.memory == 0) return;
  node = not_replayed_.value_or(node);
  // The host reports the peak of its memory (`charge` in budget/dimension.rs). For the nodes to add
  // up to that, they get only what is held when the running total first reaches it. What is charged
  // later counts as allocated only.
  const std::uint64_t peak = profile_.run.cost.memory;
  const Cost cost{charge.cpu, peak_reached_ ? 0 : std::min(charge.memory, peak - held_),
                  charge.memory};
  tree()[node].self += cost;
  add_type_cost(tree()[node].types, {static_cast<std::uint16_t>(charge.type), charge.count, cost});
  cpu_ += charge.cpu;
  held_ += charge.memory;
  peak_reached_ = peak_reached_ || held_ >= peak;
  if (sample_due()) sample({node});
  if (over_limit() && !profile_.failure) run_out(charge, node);
}

void CostAttribution::run_out(const Charge& charge, NodeId node) {
  fail({{node},
        cpu_ > profile_.run.limit.cpu ? FailureKind::out_of_cpu : FailureKind::out_of_memory,
        profile_.cost_types.at(index_of(charge.type))});
}

[[gnu::flatten]] void CostAttribution::charge_each(std::vector<Charge>& charges, NodeId node) {
  const bool had_failed = profile_.failure.has_value();
  for (const Charge& charge : charges) this->charge(charge, node);
  if (!had_failed && profile_.failure) name_last_charge(charges);
  charges.clear();
}

// Names the charge that broke the limit. The log sums a step's charges by type and loses their
// order, but the last one must be at least as large as the overrun. Several types may qualify.
void CostAttribution::name_last_charge(const std::vector<Charge>& charges) {
  const Cost& limit = profile_.run.limit;
  std::vector<std::string> types;
  for (const Charge& charge : charges) {
    if (cpu_ > limit.cpu ? charge.cpu >= cpu_ - limit.cpu : charge.memory >= held_ - limit.memory)
      types.push_back(profile_.cost_types.at(index_of(charge.type)));
  }
  profile_.failure->detail = joined(types, " or ");
}

std::uint64_t CostAttribution::burn(std::uint64_t fuel) {
  const std::uint64_t cpu = fuel * profile_.cpu_per_fuel;
  cpu_ += cpu;
  if (fold_ && fuel > 0) {
    Node& folded = tree()[*fold_];
    folded.self.cpu += cpu;
    add_type_cost(folded.types,
                  {static_cast<std::uint16_t>(CostType::wasm_insn_exec), fuel, {cpu}});
  }
  return cpu;
}

std::uint64_t CostAttribution::fuel_until_sample() const {
  if (profile_.cpu_per_fuel == 0) return UINT64_MAX;
  return (sample_due_ - std::min(cpu_, sample_due_)) / profile_.cpu_per_fuel + 1;
}

void CostAttribution::sample(Position position) {
  profile_.timeline.add({cpu_, held_, position});
  sample_due_ = profile_.timeline.due();
}

Charge CostAttribution::price(CostType type, std::uint64_t input) const {
  return {type, 1, settings_.cpu_prices.at(index_of(type)).of(input),
          settings_.memory_prices.at(index_of(type)).of(input)};
}

void CostAttribution::charge_linear_memory(const Charge& charge, NodeId node,
                                           std::size_t frames_up) {
  this->charge(charge, node);
  linear_memory_.at(linear_memory_.size() - 1 - frames_up)
      .push_back({not_replayed_.value_or(node), charge.memory, true});
}

void CostAttribution::suspect_linear_memory(NodeId node, std::uint64_t at_most) {
  linear_memory_.back().push_back({not_replayed_.value_or(node), at_most, false});
}

void CostAttribution::close_frame(const Step& after_pop) {
  std::vector<LinearMemory> memories = std::move(linear_memory_.back());
  linear_memory_.pop_back();
  if (after_pop.freed == 0) return;
  std::uint64_t held_afterwards = held_;
  for (const Charge& charge : after_pop.charges) held_afterwards += charge.memory;
  held_afterwards -= after_pop.freed;
  // The host charges for leaving a frame before it refunds the frame's memory, and the peak can
  // fall between the two. The memory was then held at the peak, so its nodes keep it.
  const std::uint64_t peak = profile_.run.cost.memory;
  if (!peak_reached_ && after_pop.peak == peak && held_afterwards < peak) return;

  std::ranges::stable_partition(memories, &LinearMemory::certain);
  std::uint64_t left = after_pop.freed;
  for (const LinearMemory& memory : memories) {
    const std::uint64_t bytes = std::min(left, memory.bytes);
    give_back(memory.node, bytes);
    left -= bytes;
  }
}

void CostAttribution::give_back(NodeId node, std::uint64_t bytes) {
  held_ -= bytes;
  if (peak_reached_ || bytes == 0) return;
  tree()[node].self.memory -= bytes;
  const auto mem_alloc = static_cast<std::uint16_t>(CostType::mem_alloc);
  std::ranges::find(tree()[node].types, mem_alloc, &TypeCost::type)->cost.memory -= bytes;
}

void CostAttribution::fail(Failure failure) {
  if (profile_.failure || not_replayed_) return;
  profile_.failure = std::move(failure);
  if (folds()) folding_->note_failure();
}

void CostAttribution::cut_short() {
  not_replayed_ = tree().enter(edge(NodeId::root, Phase::not_replayed));
  tree()[*not_replayed_].calls = 1;
  profile_.run.cut_short = true;
}

void CostAttribution::open_call(CallKey call, Position caller, std::uint32_t instructions) {
  if (makes_nodes() && !keeps(call, caller.offset)) {
    Edge folded = edge(caller.node, Phase::folded_paths);
    // With its call site, a fold is charged to the right line of its caller. But one function can
    // have thousands of sites, so they may take only a quarter of the nodes.
    if (4 * folds_by_site_ < max_nodes_) folded.site = caller.offset;
    fold_ = this->call(folded);
    if (tree()[*fold_].calls == 1) ++folds_by_site_;
    profile_.run.folded = true;
  }
  if (fold_) ++calls_in_fold_;
  folding_->open(combined(call, caller.offset), cpu_, instructions);
}

void CostAttribution::close_call() {
  folding_->close(cpu_);
  if (fold_ && --calls_in_fold_ == 0) fold_.reset();
}

}  // namespace soroprof
