// Calls with more paths than a profile keeps.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "engine/replay/random_program.h"
#include "engine/wasm/module.h"
#include "formats/text/phrases.h"
#include "formats/trace/trace.h"
#include "query/functions.h"
#include "query/metric.h"
#include "support/cli.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

// Each level has two functions, and both call both of the next, so the paths double with each.
// `leaf` is the body of the last two, and `ending` runs after all of them.
Bytes doubling_contract(int levels, const std::string& leaf = "", const std::string& ending = "") {
  std::string text = "(module" + import_of("get_ledger_sequence") + import_of("vec_len");
  for (int index = 0; index < 2 * levels; ++index) {
    const int next = index / 2 * 2 + 2;
    text +=
        fmt::format("(func $f{} {})", index,
                    next < 2 * levels ? fmt::format("call $f{} call $f{}", next, next + 1) : leaf);
  }
  return contract_from_wat(text + R"(
    (func $heavy (local i32)
      (loop (br_if 0 (i32.lt_u (local.tee 0 (i32.add (local.get 0) (i32.const 1))) (i32.const 9999)))))
    (func $last )" + ending +
                           R"()
    (func (export "go") (result i64) call $f0 call $f1 call $heavy call $last i64.const 2)))");
}

Profile within(const Invocation& call, wasm::PathLimits limits) {
  return profile_of(call, {.path_limits = limits, .thorough = false});
}

Invocation call_of_go(const Bytes& wasm) {
  Bench bench;
  return bench.call(bench.deploy(wasm), "go");
}

// The whole CPU of each path, but for those that go through a fold.
std::map<std::vector<Frame>, std::uint64_t> cpu_by_path(const Profile& profile) {
  const CallTree& tree = profile.tree;
  const std::vector<std::uint64_t> cpu = inclusive_values(profile, metric_named("cpu"));
  std::map<std::vector<Frame>, std::uint64_t> paths;
  for (const NodeId id : tree.ids()) {
    if (tree.frame_of(id).phase == Phase::folded_paths || tree.frame_of(id).is_fee()) continue;
    paths[mapped(tree.stack(id), [&](NodeId step) { return tree.frame_of(step); })] +=
        cpu[index_of(id)];
  }
  return paths;
}

TEST(Folding, KeepsTheLargestPathsWithTheirWholeCost) {
  const Invocation call = call_of_go(doubling_contract(9, "(drop (call $get_ledger_sequence))"));
  const Profile whole = within(call, {});
  const Profile folded = within(call, {.paths = 99});
  EXPECT_FALSE(whole.run.folded);
  EXPECT_TRUE(folded.run.folded);
  EXPECT_THAT(caveats(folded), testing::Contains(testing::HasSubstr("'folded paths'")));
  EXPECT_EQ(folded.tree.total().cpu, run_on_host(call).cpu);
  EXPECT_EQ(guest_fuel(folded).billed, guest_fuel(whole).billed);

  // The 33 are the contract, `go`, `heavy` and the 30 of the first four levels.
  const auto kept = cpu_by_path(folded);
  std::uint64_t least_kept = UINT64_MAX;
  std::uint64_t most_folded = 0;
  std::size_t functions = 0;
  for (const auto& [path, cpu] : cpu_by_path(whole)) {
    if (!kept.contains(path)) {
      most_folded = std::max(most_folded, cpu);
      continue;
    }
    EXPECT_EQ(kept.at(path), cpu);
    if (path.back().kind != FrameKind::wasm) continue;
    least_kept = std::min(least_kept, cpu);
    ++functions;
  }
  EXPECT_EQ(functions, 32);
  EXPECT_GT(least_kept, most_folded);
}

TEST(Folding, KeepsTheSiteOfEachCallThatIsFolded) {
  const Invocation call = call_of_go(doubling_contract(9));
  const CallTree tree = replay(call, record(call), {.path_limits = {.paths = 99}}).tree;
  const Bytes code = Bytes(wasm::decode(doubling_contract(9)).code());
  std::size_t with_site = 0;
  for (const Node& node : tree.nodes()) {
    if (tree[node.frame].phase != Phase::folded_paths || node.site == no_offset) continue;
    EXPECT_EQ(code.at(node.site), 0x10);  // A call.
    ++with_site;
  }
  EXPECT_EQ(with_site, 25);  // A quarter of the limit.
}

TEST(Folding, AlsoBoundsTheInstructionsOnAllPaths) {
  std::string leaf;
  for (int count = 0; count < 500; ++count) leaf += "i32.const 0 drop ";
  const Profile folded = within(call_of_go(doubling_contract(6, leaf)), {.instructions = 10'000});
  std::size_t instructions = 0;
  for (const Node& node : folded.tree.nodes()) instructions += node.code.size();
  EXPECT_TRUE(folded.run.folded);
  EXPECT_THAT(instructions, testing::AllOf(testing::Gt(9'000), testing::Le(10'000)));
}

TEST(Folding, KeepsThePathToAFailure) {
  for (const char* ending : {"unreachable", "(drop (call $vec_len (i64.const 2)))"}) {
    const Invocation call = call_of_go(doubling_contract(9, "", ending));
    const auto place_in = [](const Profile& profile) {
      const Position at = profile.failure.value().position;
      return std::tuple(profile.tree.frame_of(at.node), profile.tree.stack(at.node).size(),
                        at.offset);
    };
    EXPECT_EQ(place_in(within(call, {.paths = 99})), place_in(within(call, {}))) << ending;
  }
}

TEST(Folding, ChangesNoCostOfARandomProgram) {
  int folds = 0;
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    Bench bench;
    const std::string contract = bench.deploy(contract_from_wat(random_program(seed)));
    const Invocation call = bench.call(contract, fmt::format("f{}", seed % random_functions));
    const Profile folded = within(call, {.paths = std::mt19937(seed)() % 24});
    const Outcome unhooked = run_on_host(call);
    EXPECT_EQ(folded.run.divergence, "") << seed;
    EXPECT_EQ(folded.tree.total().figures(), (Cost{unhooked.cpu, unhooked.memory})) << seed;
    // A function may be kept at one of its call sites, and folded at another.
    const auto whole = cpu_by_path(within(call, {}));
    const std::uint64_t in_folds = own_cost(folded, Phase::folded_paths).cpu;
    for (const auto& [path, cpu] : cpu_by_path(folded)) {
      EXPECT_GE(whole.at(path), cpu) << seed;
      EXPECT_LE(whole.at(path), cpu + in_folds) << seed;
    }
    folds += folded.run.folded ? 1 : 0;
  }
  EXPECT_GT(folds, 8);
}

TEST(LittleMemory, IsEnoughForAMillionPaths) {
  const Cli cli;
  const Bytes wasm = doubling_contract(19);
  cli.write("paths.wasm", wasm);
  const Ran ran = cli.with_memory(500, {"run", "paths.wasm", "--json", "-o", "page.html",
                                        "--trace-output", "trace.json", "--", "go"});
  ASSERT_EQ(ran.code, 0) << ran.err;
  EXPECT_TRUE(ran.json()["folded"]);
  const ProfiledCall saved = read_trace(cli.path("trace.json"));
  EXPECT_TRUE(saved.profile.run.folded);
  EXPECT_LE(saved.profile.tree.nodes().size(), wasm::PathLimits().paths);
  EXPECT_EQ(saved.profile.tree.total().cpu, run_on_host(saved.input.value().invocation).cpu);
}

}  // namespace
}  // namespace soroprof::test
