// The viewers show a call's cost from its span and from the tree, and the two must agree.
#include <map>

#include "engine/profiler/single_calls.h"
#include "formats/trace/trace.h"
#include "query/metric.h"
#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {
namespace {

void expect_spans_to_sum_to_the_tree(const Path& file) {
  const RawProfile profile = with_spans(read_trace(file), {SIZE_MAX, true}).profile;
  const std::vector<Span>& spans = profile.spans.kept;
  ASSERT_FALSE(spans.empty());
  std::map<NodeId, std::uint64_t> sums;
  for (const Span& span : spans) {
    sums[span.position.node] += span.end_cpu - span.start_cpu;
    if (!span.parent) continue;
    EXPECT_GE(span.start_cpu, spans[*span.parent].start_cpu);
    EXPECT_LE(span.end_cpu, spans[*span.parent].end_cpu);
  }
  const std::vector<std::uint64_t> totals = inclusive_values(profile, cpu_metric());
  for (const auto& [node, cpu] : sums)
    EXPECT_EQ(cpu, totals[index_of(node)]) << profile.tree.frame_of(node).name;
}

TEST(Spans, OfTheDemoSumToItsTree) {
  const Cli cli;
  cli.prepare({"demo", "--trace-output", "demo.json"});
  expect_spans_to_sum_to_the_tree(cli.path("demo.json"));
}

using SpansOfTheChain = OnEachChain;
INSTANTIATE_TEST_SUITE_P(Each, SpansOfTheChain, makers, name_of_maker);

TEST_P(SpansOfTheChain, SumToTheTreeOfARealCall) {
  const Cli cli;
  cli.prepare(Words{"debug", add.transaction, "--trace-output", "add.json"} + add_stream.options());
  expect_spans_to_sum_to_the_tree(cli.path("add.json"));
}

}  // namespace
}  // namespace soroprof::test
