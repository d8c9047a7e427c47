// Advice on what a module costs at every call, before any of its code runs.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/advice/rules.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::uint32_t least_spare_pages = 4;
constexpr std::uint32_t least_spare_links = 12;

class ModuleAdviser {
 public:
  ModuleAdviser(Findings& findings, const ModuleUse& use) : findings_(findings), use_(use) {}

  void advise() {
    const std::vector<NodeId> vms = in_phase(Phase::instantiate_vm);
    if (vms.empty()) return;
    contract_ = findings_.labels.contract(findings_.tree.frame_of(vms[0]).contract);
    large_stack();
    spare_exports();
    spec_docs();
  }

 private:
  [[nodiscard]] bool is_its(NodeId id) const {
    return findings_.tree.frame_of(findings_.contract_of(id)).wasm == use_.wasm;
  }
  [[nodiscard]] std::vector<NodeId> in_phase(Phase phase, std::string_view step = "") const {
    return findings_.nodes_where([&](NodeId id, const Frame& frame) {
      return frame.phase == phase && frame.name == step && is_its(id);
    });
  }

  void large_stack() {
    const std::vector<StackUse>& stacks = findings_.profile.evidence.stacks;
    const auto stack = std::ranges::find(stacks, use_.wasm, &StackUse::wasm);
    Advice advice{
        .kind = "untouched_memory",
        .title = "Initial linear memory is never touched",
        .finding = fmt::format("{} starts with {} pages of 64 KiB, paid for in CPU and in memory.",
                               contract_, use_.initial_pages),
        .nodes = in_phase(Phase::linear_memory),
        .has_line = false};
    std::uint64_t spare = std::max(use_.blank_pages, 1U) - 1;
    if (stack == stacks.end()) {
      advice.finding +=
          fmt::format(" {} of them still hold only zeros at the end.", use_.blank_pages);
      advice.change =
          "Link it with a smaller stack, such as -zstack-size=65536, and test the deepest call "
          "again.";
    } else {
      spare = stack->spare_pages;
      advice.finding += fmt::format(" Its stack takes {} bytes of that. This call uses {}, and {}.",
                                    grouped(stack->size), grouped(stack->peak),
                                    stack->bound ? "none can use over " + grouped(*stack->bound)
                                                 : "its call graph gives no bound for others");
      advice.change =
          fmt::format("Have its build.rs print cargo:rustc-link-arg=-zstack-size={} for Wasm{}",
                      stack->suggested,
                      stack->bound ? ", as `soroprof optimize --apply` does."
                                   : ", but only if its deepest call still passes.");
    }
    if (!use_.is_from_rust)
      advice.change =
          "Have its compiler give it less initial memory, and test the deepest call again.";
    if (spare < least_spare_pages) return;
    Removal removal;
    for (const NodeId id : advice.nodes) removal[id] = ratio(spare, use_.initial_pages);
    findings_.add(std::move(advice), removal, Removed::pages);
  }

  void spare_exports() {
    if (use_.spare_imports + use_.spare_exports < least_spare_links ||
        2 * use_.spare_imports <= use_.imports)
      return;
    Removal removal;
    std::vector<NodeId> nodes;
    const std::pair<const char*, double> steps[] = {
        {"InstantiateWasmImports", ratio(use_.spare_imports, use_.imports)},
        {"InstantiateWasmExports", ratio(use_.spare_exports, use_.exports)},
        {"InstantiateWasmFunctions", ratio(use_.spare_functions, use_.functions)}};
    for (const auto& [step, share] : steps) {
      for (const NodeId id : in_phase(Phase::vm_step, step))
        removal[nodes.emplace_back(id)] = share;
    }
    findings_.add(
        {.kind = "unused_imports",
         .title = "Imports and exports are paid for at every call",
         .finding = fmt::format(
             "{} has {} other exports, and {} of its {} imports are there only for those.",
             contract_, use_.spare_exports, use_.spare_imports, use_.imports),
         .change =
             "If this call is made far more often than the others, give it a contract of its own.",
         .nodes = nodes,
         .has_line = false},
        removal);
  }

  void spec_docs() {
    if (use_.doc_cpu == 0) return;
    findings_.add_with_cpu(
        {.kind = "spec_docs",
         .title = "Docs in the spec are paid for at every call",
         .finding = fmt::format(
             "The Wasm of {} holds {} bytes of doc comments, which are loaded with its code.",
             contract_, grouped(use_.doc_bytes)),
         .change = use_.is_from_rust
                       ? "On the contract's functions and types, write // in place of ///, or keep "
                         "the docs to a line."
                       : "Keep the docs of the contract's functions and types to a line.",
         .nodes = findings_.nodes_where([&](NodeId id, const Frame& frame) {
           return !frame.is_fee() && (frame.key == StorageKey::code_of(use_.wasm) ||
                                      (frame.phase == Phase::decode_code && is_its(id)));
         }),
         .contract = contract_,
         .has_line = false,
         .is_measured = true},
        use_.doc_cpu);
  }

  Findings& findings_;
  const ModuleUse& use_;
  std::string contract_;
};

}  // namespace

void advise_on_modules(Findings& findings) {
  if (!findings.profile.evidence.gathered) return;
  for (const ModuleUse& use : findings.profile.evidence.modules)
    ModuleAdviser(findings, use).advise();
}

}  // namespace soroprof
