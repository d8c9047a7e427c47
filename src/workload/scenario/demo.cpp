#include "workload/scenario/demo.h"

#include "base/text.h"
#include "embedded/demo_source.h"
#include "embedded/demo_toml.h"
#include "embedded/demo_wasm.h"
#include "engine/symbols/debug_build.h"
#include "engine/wasm/edit.h"

namespace soroprof {

Scenario demo_scenario(SymbolFinder& finder) {
  const wasm::Module module = wasm::decode(Bytes(embedded::demo_wasm()));
  SymbolTable table = symbols_of_debug_build(module);
  table.workspace.clear();  // The folder that it was built in may be gone, or on another machine.
  table.built_in_source["src/lib.rs"] = split(embedded::demo_source(), '\n');
  finder.add_table(module, std::move(table));

  Scenario scenario = parse_scenario(std::string(embedded::demo_toml()), default_scenario_file);
  for (ScenarioContract& contract : scenario.contracts) {
    if (contract.crate) contract.code = wasm::stripped(module);
  }
  return scenario;
}

}  // namespace soroprof
