// Places the host's charges in the tree, in the order in which they were made.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/host/log_reader.h"
#include "engine/host/settings.h"
#include "engine/replay/folding.h"
#include "model/profile.h"

namespace soroprof {

// Removes up to `wanted` from `charges`, and returns what was there.
Charge take(std::vector<Charge>& charges, const Charge& wanted);
Charge take_all(std::vector<Charge>& charges, CostType type);

class CostAttribution {
 public:
  // `profile.run` must have its cost and limits. Without `folding`, a node past `max_nodes` throws
  // TooManyPaths.
  CostAttribution(RawProfile& profile, const Settings& settings, std::size_t max_nodes,
                  Folding* folding);

  // The node for one more call on that edge.
  NodeId call(const Edge& edge, std::uint64_t times = 1);
  // The same, counting no call.
  NodeId enter(const Edge& edge);
  // For a frame that belongs to the same contract as its parent.
  Edge edge(NodeId parent, Phase phase, std::string name = "");
  CallTree& tree() { return profile_.tree; }

  void charge(const Charge& charge, NodeId node);
  // Charges them all, and leaves the list empty.
  void charge(std::vector<Charge>& charges, NodeId node) {
    if (!charges.empty()) charge_each(charges, node);
  }
  // Adds a guest's fuel to the running total, and returns its cost in CPU. The guest's nodes get
  // that cost only at the end, from the interpreter's counters.
  std::uint64_t burn(std::uint64_t fuel);
  [[nodiscard]] std::uint64_t cpu() const { return cpu_; }
  [[nodiscard]] std::uint64_t held() const { return held_; }
  [[nodiscard]] bool sample_due() const { return cpu_ >= sample_due_; }
  [[nodiscard]] std::uint64_t fuel_until_sample() const;
  [[gnu::noinline]] void sample(Position position);

  // The cost of one charge of that type, for an input of that size.
  [[nodiscard]] Charge price(CostType type, std::uint64_t input) const;
  [[nodiscard]] bool over_memory_limit() const { return held_ > profile_.run.limit.memory; }
  [[nodiscard]] bool over_limit() const {
    return cpu_ > profile_.run.limit.cpu || over_memory_limit();
  }

  // From protocol 28 the host refunds a frame's linear memory when the frame ends (`pop_context` in
  // host/frame.rs). These note which nodes paid for it, so that the refund goes to those.
  // `frames_up` is 1 for memory that belongs to the caller of the open frame.
  void open_frame() { linear_memory_.emplace_back(); }
  void charge_linear_memory(const Charge& charge, NodeId node, std::size_t frames_up = 0);
  // For a VM whose code is not known, and so neither are its pages: up to `at_most` of the node's
  // allocations may be linear memory.
  void suspect_linear_memory(NodeId node, std::uint64_t at_most);
  void close_frame(const Step& after_pop);

  // Only the first error is kept, since the later ones are that error on its way up the stack. A
  // call that succeeds shows that the error was caught, and `recover` then forgets it.
  void fail(Failure failure);
  void recover() { profile_.failure.reset(); }

  // From now on everything goes to one `not replayed` frame.
  [[gnu::noinline]] void cut_short();
  [[nodiscard]] bool is_cut_short() const { return not_replayed_.has_value(); }

  // Whether the replay folds paths. If so, every call must lie between open_call and close_call.
  [[nodiscard]] bool folds() const { return folding_ != nullptr; }
  [[nodiscard]] bool keeps(CallKey call, std::uint32_t site) const {
    return !fold_ && folding_->keeps(combined(call, site));
  }
  [[gnu::noinline]] void open_call(CallKey call, Position caller, std::uint32_t instructions = 0);
  [[gnu::noinline]] void close_call();
  // Inside a folded call, the node that takes all its costs. Otherwise nothing.
  [[nodiscard]] std::optional<NodeId> fold() const { return fold_; }
  // Whether a call that starts now can have a node of its own.
  [[nodiscard]] bool makes_nodes() const { return !not_replayed_ && !fold_; }

 private:
  struct LinearMemory {
    NodeId node;
    std::uint64_t bytes;
    bool certain;
  };

  void charge_each(std::vector<Charge>& charges, NodeId node);
  [[gnu::noinline]] void run_out(const Charge& charge, NodeId node);
  [[gnu::noinline]] void name_last_charge(const std::vector<Charge>& charges);
  void give_back(NodeId node, std::uint64_t bytes);

  RawProfile& profile_;
  const Settings& settings_;
  std::uint64_t cpu_ = 0;
  std::uint64_t held_ = 0;
  bool peak_reached_ = false;
  std::uint64_t sample_due_;
  std::vector<std::vector<LinearMemory>> linear_memory_;  // By open frame.
  std::optional<NodeId> not_replayed_;
  std::size_t max_nodes_;
  Folding* folding_;
  std::optional<NodeId> fold_;
  std::size_t folds_by_site_ = 0;
  std::size_t calls_in_fold_ = 0;  // How many calls are open inside the fold.
};

}  // namespace soroprof
