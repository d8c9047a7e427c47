// The interpreter against the WebAssembly specification's own tests.
#include <gtest/gtest.h>

#include <set>

#include "base/json.h"
#include "base/process.h"
#include "engine/wasm/machine.h"
#include "support/data.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

bool host_accepts(const Bytes& wasm) {
  try {
    return !make_code_entry(default_protocol, wasm + environment_section()).empty();
  } catch (const Malformed&) {
    return false;
  }
}

struct Running {
  explicit Running(Bytes bytes)
      : program(wasm::decode(std::move(bytes))), paths(program, budget), machine(paths) {}

  wasm::Stop invoke(const Json& action) {
    std::vector<std::uint64_t> arguments;
    for (const Json& argument : action["args"]) arguments.push_back(to_unsigned(argument["value"]));
    machine.start(program.module().exported(string_of(action["field"])).value(), arguments);
    machine.set_fuel(UINT64_MAX);
    wasm::Stop stop = machine.run();
    for (; stop == wasm::Stop::needs_pages; stop = machine.run()) machine.grant_pages();
    return stop;
  }

  wasm::Program program;
  wasm::PathBudget budget;
  wasm::CallPaths paths;
  wasm::Machine machine;
};

void check(Running& running, const Json& command, bool host_traps) {
  const wasm::Stop stop = running.invoke(command["action"]);
  if (host_traps) {
    ASSERT_EQ(stop, wasm::Stop::trapped);
    return;
  }
  ASSERT_EQ(stop, command["type"] == "assert_trap" ? wasm::Stop::trapped : wasm::Stop::returned);
  if (command["type"] != "assert_return") return;
  for (const Json& expected : command["expected"]) {
    const std::uint64_t mask = expected["type"] == "i32" ? UINT32_MAX : UINT64_MAX;
    EXPECT_EQ(running.machine.result() & mask, to_unsigned(expected["value"]));
  }
}

// The spec would have memory.grow return -1.
TEST(WasmHost, TrapsOnGrowthPastTheMaximum) {
  Bench bench;
  const std::string contract = bench.deploy(contract_from_wat(R"((module (memory 0 2)
    (func (export "grow") (result i64) (drop (memory.grow (i32.const 3))) (i64.const 2))))"));
  EXPECT_TRUE(run_on_host(bench.call(contract, "grow")).over_budget());
}

using WasmSpec = WithSharedData;

TEST_F(WasmSpec, PassesEveryAssertionWhoseModuleTheHostAccepts) {
  const std::set<std::string> grows_past_maximum{"memory_size.wast:36", "memory_size.wast:42",
                                                 "memory_size.wast:60"};
  std::size_t checked = 0;
  std::size_t refused = 0;
  for (const Path& script : files_under(shared_data() / "wasm-spec")) {
    const ScratchFolder folder;
    ASSERT_EQ(run_program({{"wast2json", script, "-o", folder / "script.json"}}).code, 0);
    std::optional<Running> running;
    for (const Json& command : Json(parse_json(read_file(folder / "script.json"))["commands"])) {
      const std::string place = script.filename().string() + ":" + to_text(command["line"]);
      SCOPED_TRACE(place);
      if (command["type"] == "module") {
        const Bytes bytes = read_file(folder / string_of(command["filename"]));
        running.reset();
        if (host_accepts(bytes)) running.emplace(bytes);
      } else if (command.contains("action")) {
        if (running) check(*running, command, grows_past_maximum.contains(place));
        ++(running ? checked : refused);
      }
    }
  }
  EXPECT_EQ(checked, 5624);
  EXPECT_EQ(refused, 0);
}

}  // namespace
}  // namespace soroprof::test
