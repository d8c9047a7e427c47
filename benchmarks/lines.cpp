// How often a host call is charged to the same line in the optimised build as in the unoptimised
// one, whose lines come straight from the compiler. It lists where they differ. Usage:
// soroprof-lines CRATE|SCENARIO…
#include "query/lines.h"

#include <fmt/format.h>

#include "base/text.h"
#include "engine/profiler/profiler.h"
#include "generated_calls.h"
#include "workload/scenario/scenario_workload.h"

namespace soroprof {
namespace {

struct HostCall {
  std::string function;
  std::string line;
};

constexpr ReplayOptions every_call{.spans = {1'000'000, true}, .thorough = false};

void add_host_calls(const ProfiledCall& trace, std::vector<HostCall>& calls) {
  const Profile profile = profile_of(trace);
  const CallTree& tree = profile.tree;
  const std::vector<NodeId> charged = charged_lines(tree);
  for (const Span& span : profile.spans.kept) {
    const NodeId node = span.position.node;
    // A contract that was given as Wasm has no lines in either.
    const auto symbols = trace.symbols().find(tree.frame_of(tree[node].parent).wasm);
    if (tree.frame_of(tree[node].parent).is_guest_code() && symbols != trace.symbols().end() &&
        symbols->second.has_lines())
      calls.push_back({tree.frame_of(node).name, profile.label(tree[charged[index_of(node)]].at)});
  }
}

std::vector<HostCall> host_calls_of(const Path& subject, bool optimize) {
  std::vector<HostCall> calls;
  SymbolFinder symbols;
  if (subject.extension() == ".toml") {
    ScenarioWorkload scenario(read_scenario(subject), subject,
                              {{.replay = every_call}, {.optimize = optimize}});
    scenario.load();
    scenario.run({}, in_order([&](const WorkloadCall&, const CallResult& result) {
                   add_host_calls(result.call, calls);
                 }));
    return calls;
  }
  for (const BuiltContract& built : build_crates({.path = subject, .optimize = optimize})) {
    call_every_function(snapshot_view(), built.wasm, [&](const Invocation& call) {
      const Recording recording = record(call, every_call.detail());
      add_host_calls(Profiler(every_call, &symbols).profile({.invocation = call}, {recording}),
                     calls);
      return recording.outcome;
    });
  }
  return calls;
}

void compare_builds(const std::vector<Path>& subjects) {
  std::size_t all = 0;
  std::size_t all_agreeing = 0;
  for (const Path& subject : subjects) {
    const std::vector<HostCall> plain = host_calls_of(subject, false);
    const std::vector<HostCall> optimized = host_calls_of(subject, true);
    if (!std::ranges::equal(plain, optimized, {}, &HostCall::function, &HostCall::function))
      throw std::runtime_error("the two builds of " + subject.string() +
                               " make different host calls");
    std::map<std::string, std::size_t> differences;
    std::size_t agreeing = 0;
    for (std::size_t i = 0; i < plain.size(); ++i) {
      ++(plain[i].line == optimized[i].line
             ? agreeing
             : differences[fmt::format("{} at {} is put at {}", plain[i].function, plain[i].line,
                                       optimized[i].line)]);
    }
    fmt::print("{}: {} of {} host calls agree\n", subject.string(), agreeing, plain.size());
    for (const auto& [difference, count] : differences)
      fmt::print("  {:4} {}\n", count, difference);
    all += plain.size();
    all_agreeing += agreeing;
  }
  fmt::print("In all: {} of {}, or {}\n", all_agreeing, all, percent(all_agreeing, all));
}

}  // namespace
}  // namespace soroprof

int main(int argc, char** argv) try {
  soroprof::compare_builds({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& failure) {
  fmt::print(stderr, "{}\n", failure.what());
  return 3;
}
