// Advice on what a module costs at every call, before any of its code runs.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "query/advice/rules.h"

namespace soroprof {
namespace {

constexpr std::uint32_t least_blank_pages = 4;
constexpr std::uint32_t least_unused_links = 12;

void advise_on_module(Findings& findings, const ModuleUse& use) {
  const CallTree& tree = findings.tree;
  const auto in_phase = [&](Phase phase, std::initializer_list<std::string_view> steps = {""}) {
    return findings.nodes_where([&](NodeId id, const Frame& frame) {
      return frame.phase == phase && std::ranges::count(steps, frame.name) > 0 &&
             tree.frame_of(findings.contract_of(id)).wasm == use.wasm;
    });
  };
  const std::vector<NodeId> vms = in_phase(Phase::instantiate_vm);
  if (vms.empty()) return;
  const std::string contract = findings.labels.contract(tree.frame_of(vms[0]).contract);

  if (use.blank_pages >= least_blank_pages) {
    const std::vector<NodeId> nodes = in_phase(Phase::linear_memory);
    findings.found.push_back(
        {"untouched_memory", "Initial linear memory is never touched",
         fmt::format("{} starts with {} pages of 64 KiB, paid for in CPU and in memory, and {} of "
                     "them still hold only zeros at the end.",
                     contract, use.initial_pages, use.blank_pages),
         "Most of it is Rust's stack of 1 MiB. Shrink it with -C link-arg=-zstack-size=65536, and "
         "test the deepest call again.",
         nodes, findings.cpu_of(nodes)});
  }
  if (use.unused_imports + use.unused_exports >= least_unused_links &&
      2 * use.unused_imports > use.imports) {
    const std::vector<NodeId> nodes =
        in_phase(Phase::vm_step, {"InstantiateWasmImports", "InstantiateWasmExports"});
    findings.found.push_back(
        {"unused_imports", "Imports and exports are paid for at every call",
         fmt::format(
             "This call leaves {} of the {} imports of {} unused, and {} of its {} exports.",
             use.unused_imports, use.imports, contract, use.unused_exports, use.exports),
         "Remove the functions that nobody calls, and move the rare ones, such as administration, "
         "to another contract.",
         nodes, findings.cpu_of(nodes)});
  }
  if (use.doc_cpu > 0) {
    findings.found.push_back(
        {"spec_docs", "Docs in the spec are paid for at every call",
         fmt::format(
             "The Wasm of {} holds {} bytes of doc comments, which are loaded with its code.",
             contract, grouped(use.doc_bytes)),
         "On the contract's functions and types, write // in place of ///, or keep the docs to a "
         "line.",
         findings.nodes_where([&](NodeId id, const Frame& frame) {
           return !frame.is_fee() && (frame.key == StorageKey::code_of(use.wasm) ||
                                      (frame.phase == Phase::decode_code &&
                                       tree.frame_of(findings.contract_of(id)).wasm == use.wasm));
         }),
         use.doc_cpu, 0, false});
  }
}

}  // namespace

void advise_on_modules(Findings& findings) {
  if (!findings.profile.evidence.gathered) return;
  const std::size_t before = findings.found.size();
  for (const ModuleUse& use : findings.profile.evidence.modules) advise_on_module(findings, use);
  for (std::size_t i = before; i < findings.found.size(); ++i) findings.found[i].has_line = false;
}

}  // namespace soroprof
