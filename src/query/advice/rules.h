// What the rules share. Each adds what it finds, with no line and no fee for its CPU yet.
#pragma once

#include <functional>

#include "query/advice/advice.h"

namespace soroprof {

class Findings {
 public:
  explicit Findings(const Profile& of);

  [[nodiscard]] std::vector<NodeId> nodes_where(
      const std::function<bool(NodeId, const Frame&)>& test) const;
  // With all beneath them, each instruction counted once.
  [[nodiscard]] std::uint64_t cpu_of(const std::vector<NodeId>& nodes) const;
  [[nodiscard]] std::uint64_t calls_of(const std::vector<NodeId>& nodes) const;
  // The contract call that a node is in, or is; the root if there is none.
  [[nodiscard]] NodeId contract_of(NodeId id) const { return contracts_[index_of(id)]; }
  // The line of the costliest of them that has one.
  [[nodiscard]] std::string line_of(std::vector<NodeId> nodes) const;

  // Adds advice to do without some host calls. The code that leads up to them goes too, so the
  // bound is the whole of their lines. With no lines there is no bound, and the figure is their own
  // cost.
  void add_for_host_calls(Advice advice);

  const Profile& profile;
  const CallTree& tree;
  const Labels& labels;
  const std::vector<NodeId> charged;  // See charged_lines.
  std::vector<Advice> found;

 private:
  std::vector<std::uint64_t> totals_;
  std::vector<NodeId> contracts_;
};

void advise_on_code(Findings& findings);
void advise_on_calls(Findings& findings);
void advise_on_storage(Findings& findings);
void advise_on_modules(Findings& findings);
void advise_on_declaration(Findings& findings);

}  // namespace soroprof
