#include "tools/optimize/stack_plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/profiler/naming.h"
#include "engine/wasm/stack.h"

namespace soroprof {
namespace {

std::string obstacle_text(const NamedWasm& contract, const wasm::StackBound& bound,
                          std::uint32_t protocol) {
  constexpr std::array phrases = {"", "is recursive",
                                  "makes an indirect call that may lead back to it",
                                  "moves the stack by an amount that is not fixed"};
  SymbolFinder finder;
  const auto& names = symbols_of(contract.wasm, protocol, finder).names;
  const auto name = names.find(bound.function);
  return fmt::format(
      "in {}, {} {}", printable(contract.package),
      name == names.end() ? fmt::format("function {}", bound.function) : name->second,
      phrases.at(index_of(bound.obstacle)));
}

}  // namespace

StackPlan plan_stack(const std::vector<NamedWasm>& contracts, std::uint64_t peak,
                     std::uint32_t protocol) {
  StackPlan plan;
  std::vector<wasm::Module> modules;
  std::uint64_t use = 0;
  for (const NamedWasm& contract : contracts) {
    wasm::Module module = wasm::decode(contract.wasm);
    if (wasm::stack_size_of(module) == 0) {
      if (!module.globals.empty())
        plan.obstacle = printable(contract.package) + " is not built with soroban-sdk";
      continue;
    }
    const wasm::StackBound bound = wasm::bound_stack(module);
    plan.present = std::max<std::uint64_t>(plan.present, wasm::stack_size_of(module));
    if (bound.is_known) plan.bound = std::max(plan.bound, bound.bytes);
    use = std::max(use, bound.is_known ? bound.with_margin() : wasm::margin_without_bound * peak);
    if (std::string& text = bound.is_known ? plan.cycle : plan.obstacle;
        bound.obstacle != wasm::StackObstacle::none && text.empty())
      text = obstacle_text(contract, bound, protocol);
    modules.push_back(std::move(module));
  }

  // Each of these has the margin, and the least of them costs no contract a page.
  plan.size = plan.present;
  for (const wasm::Module& module : modules)
    plan.size = std::min(plan.size, wasm::stack_size_for(module, use));
  plan.saves_pages = std::ranges::any_of(modules, [&](const wasm::Module& module) {
    return wasm::pages_with_stack(module, plan.size) < module.initial_pages;
  });
  return plan;
}

}  // namespace soroprof
