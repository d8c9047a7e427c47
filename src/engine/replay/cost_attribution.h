// Places the host's charges in the tree, in the order in which they were made.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/host/log_reader.h"
#include "engine/host/settings.h"
#include "model/profile.h"

namespace soroprof {

// Removes up to `wanted` from `charges`, and returns what was there.
Charge take(std::vector<Charge>& charges, const Charge& wanted);
Charge take_all(std::vector<Charge>& charges, CostType type);

class CostAttribution {
 public:
  // `profile.run` must have its cost and limits.
  CostAttribution(RawProfile& profile, const Settings& settings);

  // The node for one more call on that edge.
  NodeId call(const Edge& edge, std::uint64_t times = 1);
  // The same, counting no call.
  NodeId enter(const Edge& edge);
  // For a frame that belongs to the same contract as its parent.
  Edge edge(NodeId parent, Phase phase, std::string name = "");
  CallTree& tree() { return profile_.tree; }

  void charge(const Charge& charge, NodeId node);
  // Charges them all, and leaves the list empty.
  void charge(std::vector<Charge>& charges, NodeId node);
  // Moves time on for guest code, whose cost is added to its nodes once it has all been counted.
  // Returns the CPU that the fuel costs.
  std::uint64_t burn(std::uint64_t fuel);
  [[nodiscard]] std::uint64_t cpu() const { return cpu_; }
  [[nodiscard]] std::uint64_t held() const { return held_; }
  [[nodiscard]] bool sample_due() const { return cpu_ >= sample_due_; }
  [[nodiscard]] std::uint64_t fuel_until_sample() const;
  void sample(Position position);

  // What the host charges once for `input`.
  [[nodiscard]] Charge price(CostType type, std::uint64_t input) const;
  [[nodiscard]] bool over_memory_limit() const { return held_ > profile_.run.limit.memory; }
  [[nodiscard]] bool over_limit() const {
    return cpu_ > profile_.run.limit.cpu || over_memory_limit();
  }

  // From protocol 28 a frame gives its linear memory back. `frames_up` is 1 for memory that the
  // caller of the open frame pays for.
  void open_frame() { linear_memory_.emplace_back(); }
  void charge_linear_memory(const Charge& charge, NodeId node, std::size_t frames_up = 0);
  // An instantiation of code that we cannot name: some of `node`'s MemAlloc is linear memory.
  void suspect_linear_memory(NodeId node, std::uint64_t at_most);
  void close_frame(const Step& after_pop);

  // The first error since the last one that was recovered from is the cause of the failure.
  void fail(Failure failure);
  void recover() { profile_.failure.reset(); }

  // From now on everything goes to one `not replayed` frame.
  void cut_short();
  [[nodiscard]] bool is_cut_short() const { return not_replayed_.has_value(); }

 private:
  struct LinearMemory {
    NodeId node;
    std::uint64_t bytes;
    bool certain;
  };

  void name_last_charge(const std::vector<Charge>& charges);
  void give_back(NodeId node, std::uint64_t bytes);

  RawProfile& profile_;
  const Settings& settings_;
  std::uint64_t cpu_ = 0;
  std::uint64_t held_ = 0;
  bool peak_reached_ = false;
  std::uint64_t sample_due_;
  std::vector<std::vector<LinearMemory>> linear_memory_;  // By open frame.
  std::optional<NodeId> not_replayed_;
};

}  // namespace soroprof
