// Decodes a module, analyses its fuel, and runs each export a little.
#include "engine/replay/path_costs.h"
#include "engine/wasm/machine.h"
#include "target.h"

void soroprof::fuzz(ByteView input) {
  constexpr std::uint32_t most_pages = 64;
  wasm::Program program(wasm::decode(Bytes(input)));
  const wasm::Module& module = program.module();
  wasm::function_names(module);
  for (const std::uint32_t function : module.own_functions()) program.code(function);
  // The host refuses what it cannot pay for, so the interpreter never sees such a module.
  if (module.initial_pages > most_pages) return;
  wasm::PathBudget budget{{SIZE_MAX, SIZE_MAX / 2}};
  wasm::CallPaths paths(program, budget);
  wasm::Machine machine(paths);
  for (const wasm::Export& entry : module.exports) {
    if (entry.function == wasm::no_function) continue;
    machine.start(entry.function,
                  std::vector<std::uint64_t>(module.type_of(entry.function).parameters.size(), 4));
    machine.set_fuel(5'000);
    while (machine.run() == wasm::Stop::host_call && machine.fuel() > 0) {
      machine.answer(4);
      machine.set_fuel(machine.fuel() - 1);
    }
    machine.abandon();
  }
  for (const wasm::CallPath& path : paths.all()) {
    Node node;
    if (path.caller != nullptr) set_fuel(node, path);
  }
}
