#include "tools/optimize/dead_code_trial.h"

#include "analysis/dead_code.h"
#include "base/crypto.h"
#include "engine/profiler/naming.h"
#include "engine/symbols/binaryen.h"
#include "engine/wasm/dead_code.h"
#include "engine/wasm/edit.h"

namespace soroprof {

std::optional<DeadCodeTrial> try_without_dead_code(const Measurer& measurer, Builds builds) {
  const Workload& workload = measurer.workload();
  SymbolFinder finder = workload.symbols;
  Binaryen binaryen;
  std::optional<DeadCodeTrial> trial;
  for (const WorkloadContract& contract : measurer.contracts()) {
    Bytes& wasm = builds.at(sha256(contract.wasm));
    const wasm::Module module = wasm::decode(wasm);
    if (wasm::Liveness(module).dead.empty()) continue;
    const auto is_elements = [](const wasm::Section& section) {
      return section.id == wasm::SectionId::element;
    };
    std::vector<std::string> flags = contract.crate.value().cli.optimizer_options();
    // What wasm-opt would save of other code is no part of this.
    if (!contract.crate->optimize) flags[0] = "--remove-unused-module-elements";
    wasm = binaryen.optimize(wasm::without(module, is_elements), flags);
    // Only the present build has symbols, and the lines are those of the same source.
    const SymbolTable& symbols = symbols_of(contract.wasm, workload.view.ledger.protocol, finder);
    if (!trial) trial.emplace();
    for (const std::string& line :
         dead_code_in(wasm::decode(contract.wasm), symbols, workload.view).lines())
      add_once(trial->lines, line);
  }
  if (trial) trial->measurement = measurer.measure(builds);
  return trial;
}

}  // namespace soroprof
