// What the rules share. Each adds what it finds, with no line and no fee for its CPU yet.
#pragma once

#include <functional>

#include "analysis/advice/advice.h"
#include "analysis/advice/peak_memory.h"

namespace soroprof {

// The share of each node's own cost that a change removes.
using Removal = std::map<NodeId, double>;

// A share of a node is either some of its calls, or some of the pages of each of its VMs.
enum class Removed : std::uint8_t { calls, pages };

inline double ratio(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}
inline std::uint64_t scaled(std::uint64_t figure, double share) {
  return share <= 0
             ? 0
             : static_cast<std::uint64_t>(static_cast<double>(figure) * std::min(share, 1.0));
}

class Findings {
 public:
  explicit Findings(const Profile& of);

  [[nodiscard]] std::vector<NodeId> nodes_where(
      const std::function<bool(NodeId, const Frame&)>& test) const;
  // With all beneath them, each instruction counted once.
  [[nodiscard]] std::uint64_t cpu_of(const std::vector<NodeId>& nodes) const;
  [[nodiscard]] std::uint64_t calls_of(const std::vector<NodeId>& nodes) const;
  [[nodiscard]] const std::vector<NodeId>& children(NodeId id) const {
    return children_[index_of(id)];
  }
  // The contract call that a node is in, or is; the root if there is none.
  [[nodiscard]] NodeId contract_of(NodeId id) const { return contracts_[index_of(id)]; }
  // The line of the costliest of them that has one.
  [[nodiscard]] SourceLine line_of(std::vector<NodeId> nodes) const;
  // The share of a node that the advice so far leaves.
  [[nodiscard]] double left(NodeId id) const { return left_[index_of(id)]; }

  // A node, and all beneath it.
  void remove_whole(Removal& removal, NodeId id, double share) const;
  // The library code that converts a host call's arguments and its result.
  void remove_wrapper(Removal& removal, NodeId host_call, double share) const;
  // Those host calls, with their wrappers.
  [[nodiscard]] Removal without_host_calls(const std::vector<NodeId>& calls, double share) const;

  // Its saving gets what `removal` takes of the cost that earlier advice has left.
  void add(Advice advice, const Removal& removal = {}, Removed what = Removed::calls);
  // The same for a saving of `cpu` that lies within those nodes.
  void add_with_cpu(Advice advice, std::uint64_t cpu);

  const Profile& profile;
  const CallTree& tree;
  const Labels& labels;
  const std::vector<NodeId> charged;  // See charged_lines.
  std::vector<Advice> found;

 private:
  // These two go by what earlier advice has left.
  [[nodiscard]] double memory_in(const Removal& removal) const;
  double take_off_peak(const Removal& removal, Removed what);
  [[nodiscard]] bool is_effect(NodeId id) const;
  [[nodiscard]] NodeId top_of_wrapper(NodeId host_call) const;

  std::vector<std::vector<NodeId>> children_;
  std::vector<std::uint64_t> totals_;
  std::vector<std::uint64_t>
      effects_;  // The host calls beneath each that do more than make objects.
  std::vector<NodeId> contracts_;
  std::vector<double> left_;
  std::optional<PeakMemory> peak_;  // Empty where the memory figure is a sum.
  MemoryCut memory_cut_;            // By all the advice so far.
};

// In the order in which they run: a change that removes whole calls goes before one that makes
// them cheaper.
void advise_on_calls(Findings& findings);
void advise_on_fees(Findings& findings);
void advise_on_storage(Findings& findings);
void advise_on_code(Findings& findings);
void advise_on_routines(Findings& findings);
void advise_on_modules(Findings& findings);
void advise_on_declaration(Findings& findings);

}  // namespace soroprof
