// What the rules share. Each rule adds what it finds, and advice_for then gives each piece its line
// and the fee for its CPU.
#pragma once

#include <functional>

#include "analysis/advice/advice.h"
#include "analysis/advice/peak_memory.h"
#include "query/storage.h"

namespace soroprof {

// The share of each node's own cost that a change removes.
using Removal = std::map<NodeId, double>;

// What a removed share of a node stands for: some of its calls, or some pages of each of its VMs.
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
  // The CPU of those nodes and of all beneath them, with each instruction counted once.
  [[nodiscard]] std::uint64_t cpu_of(const std::vector<NodeId>& nodes) const;
  [[nodiscard]] std::uint64_t calls_of(const std::vector<NodeId>& nodes) const;
  [[nodiscard]] const std::vector<NodeId>& children(NodeId id) const {
    return children_[index_of(id)];
  }
  // The contract call that a node is in, or is; the root if there is none.
  [[nodiscard]] NodeId contract_of(NodeId id) const { return contracts_[index_of(id)]; }
  // The source line of the costliest of those nodes that has one.
  [[nodiscard]] SourceLine line_of(std::vector<NodeId> nodes) const;
  // The host calls that do that with any of those keys of the footprint.
  [[nodiscard]] std::vector<NodeId> accesses_to(const std::vector<StorageKey>& keys,
                                                std::initializer_list<StorageAccess> kinds) const;
  // The first few of them, each with its contract.
  [[nodiscard]] std::string keys_phrase(const std::vector<StorageKey>& keys) const;
  // The share of a node's cost that no advice has claimed yet.
  [[nodiscard]] double left(NodeId id) const { return left_[index_of(id)]; }

  // Removes that share of a node, and of all beneath it.
  void remove_whole(Removal& removal, NodeId id, double share) const;
  // The library code that converts a host call's arguments and its result.
  void remove_wrapper(Removal& removal, NodeId host_call, double share) const;
  // Those host calls, with their wrappers.
  [[nodiscard]] Removal without_host_calls(const std::vector<NodeId>& calls, double share) const;

  // Adds the advice. It saves what `removal` removes, less what earlier advice has claimed.
  void add(Advice advice, const Removal& removal = {}, Removed what = Removed::calls);
  // The same for a saving of `cpu` that lies within those nodes.
  void add_with_cpu(Advice advice, std::uint64_t cpu);

  const Profile& profile;
  const CallTree& tree;
  const Labels& labels;
  const std::vector<NodeId> charged;  // See charged_lines.
  const std::vector<KeyUse> key_uses;
  std::vector<Advice> found;

 private:
  // These two count only what earlier advice has not claimed.
  [[nodiscard]] double memory_in(const Removal& removal) const;
  double take_off_peak(const Removal& removal, Removed what);
  [[nodiscard]] bool is_effect(NodeId id) const;
  [[nodiscard]] NodeId top_of_wrapper(NodeId host_call) const;

  std::vector<std::vector<NodeId>> children_;
  std::vector<std::uint64_t> totals_;
  // By node, how many host calls beneath it do more than make objects.
  std::vector<std::uint64_t> effects_;
  std::vector<NodeId> contracts_;
  std::vector<double> left_;
  std::optional<PeakMemory> peak_;  // Empty where the memory figure is a sum.
  MemoryCut memory_cut_;            // What all the advice so far removes.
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
void advise_on_top_ups(Findings& findings, double calls_per_day);

// The advice on a saving whose figures depend on what the workload's other calls do.
void advise_on_temporary_ttl(Findings& findings, const FeeSaving& saving);

}  // namespace soroprof
