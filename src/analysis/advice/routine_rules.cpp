// Advice on library routines that have a cheaper way.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/advice/rules.h"
#include "base/text.h"
#include "model/routine.h"

namespace soroprof {
namespace {

struct CheaperWay {
  const char* what;
  const char* change;
  // What is left to pay: a share of the routine's cost, and so many instructions for each call.
  double share = 0;
  std::uint64_t per_call = 0;
};

// In the order of Routine, without `none`. The figures are from the pairs in
// tests/contracts/routines.
constexpr CheaperWay cheaper_ways[] = {
    {"128-bit multiplication and division",
     "Where the operands fit in 64 bits, compute in those, and leave the rest to a function marked "
     "#[cold]. The saving holds only for operands that fit.",
     0, 300},
    {"hashing", "Use env.crypto().sha256 or keccak256.", 0.05, 0},
    {"256-bit arithmetic", "Use the SDK's U256 and I256, whose arithmetic the host does.", 0,
     7'000},
    {"elliptic curves",
     "Use env.crypto(), which has ed25519, secp256k1, secp256r1, BLS12-381 and BN254.", 0.05, 0}};

// The instructions that were billed, each counted once. The routine may have more that never ran.
std::int64_t size_of_code(const CallTree& tree, const Removal& removal) {
  std::set<std::uint32_t> offsets;
  for (const auto& [id, share] : removal) {
    for (const InstructionCost& instruction : tree[id].code) offsets.insert(instruction.offset);
  }
  return std::ssize(offsets);
}

void add_routine_advice(Findings& findings, Routine routine, const std::vector<NodeId>& nodes) {
  const CallTree& tree = findings.tree;
  const CheaperWay& way = cheaper_ways[index_of(routine) - 1];
  const std::uint64_t cpu = findings.cpu_of(nodes);
  std::map<SourceLine, std::vector<NodeId>> by_line;
  for (const NodeId id : nodes) {
    if (const SourceLine line = tree[findings.charged[index_of(id)]].at; line.line != 0)
      by_line[line].push_back(id);
  }
  const std::uint64_t calls = std::max<std::uint64_t>(findings.calls_of(nodes), by_line.size());
  Removal removal;
  for (const NodeId id : nodes)
    findings.remove_whole(removal, id, 1 - way.share - ratio(calls * way.per_call, cpu));
  std::multimap<std::uint64_t, SourceLine, std::greater<>> ranked;
  for (const auto& [line, callers] : by_line) ranked.emplace(findings.cpu_of(callers), line);
  const std::vector<std::string> lines = mapped(ranked, [&](const auto& item) {
    return fmt::format("{} ({})", findings.profile.label(item.second), grouped(item.first));
  });
  const bool is_wide = routine == Routine::wide_arithmetic;
  findings.add({.kind = is_wide ? "wide_arithmetic" : "host_can_do_it",
                .title = is_wide ? "128-bit arithmetic runs library routines"
                                 : "Guest code does what the host does for less",
                .finding = fmt::format("{} spends {} instructions on {}{}.",
                                       findings.labels.contract(tree.frame_of(nodes[0]).contract),
                                       grouped(cpu), way.what,
                                       lines.size() < 2 ? "" : ", at " + listed(lines, 4)),
                .change = way.change,
                .nodes = nodes,
                .at = ranked.empty() ? SourceLine() : ranked.begin()->second,
                .spans_lines = is_wide,
                .code_growth = is_wide ? 70 : -size_of_code(tree, removal)},
               removal);
}

}  // namespace

void advise_on_routines(Findings& findings) {
  const CallTree& tree = findings.tree;
  const std::vector<Routine> routines = mapped(tree.frames(), routine_of);
  std::vector<bool> is_within(tree.nodes().size());
  std::map<std::pair<std::string, Routine>, std::vector<NodeId>> outermost;
  for (const NodeId id : tree.ids()) {
    const Routine routine = routines[index_of(tree[id].frame)];
    const bool is_below = is_within[index_of(tree[id].parent)];
    is_within[index_of(id)] = is_below || routine != Routine::none;
    if (routine != Routine::none && !is_below)
      outermost[{tree.frame_of(id).contract, routine}].push_back(id);
  }
  for (const auto& [place, nodes] : outermost) add_routine_advice(findings, place.second, nodes);
}

}  // namespace soroprof
