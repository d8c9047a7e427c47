// speedscope's own file format: a profile for each metric, and the timeline.
#include <numeric>
#include <tuple>

#include "base/json.h"
#include "base/lists.h"
#include "formats/flamegraph/formats.h"

namespace soroprof {
namespace {

// The frames that all the profiles of a file share. Each is a name, a file and a line.
using SharedFrames = Interner<std::tuple<std::string, std::string, std::uint32_t>>;
// Each is a node, which stands for its whole stack, and a weight.
using Samples = std::vector<std::pair<NodeId, std::uint64_t>>;

std::vector<std::size_t> shared_stack(const Profile& profile, NodeId leaf, SharedFrames& frames) {
  const CallTree& tree = profile.tree;
  std::vector<std::size_t> stack;
  for (const NodeId id : tree.stack(leaf)) {
    const Frame& frame = tree.frame_of(id);
    const SourceLine at = tree[id].at;
    const std::string file = profile.labels.place(at.line == 0 ? frame.file : tree[at.file]);
    stack.push_back(frames({profile.labels.title(frame), file, at.line}));
    if (const std::string key = profile.labels.key_frame(frame); !key.empty())
      stack.push_back(frames({key, "", 0}));
  }
  return stack;
}

}  // namespace

std::string to_speedscope(const Profile& profile, const Metric& metric) {
  SharedFrames frames;
  Json profiles = Json::array();
  const auto add = [&](const char* name, const char* unit, Samples samples) {
    std::erase_if(samples, [](const auto& sample) { return sample.second == 0; });
    const auto stack_of = [&](const auto& sample) {
      return shared_stack(profile, sample.first, frames);
    };
    const auto weights = mapped(samples, &Samples::value_type::second);
    profiles.push_back({{"type", "sampled"},
                        {"name", name},
                        {"unit", unit},
                        {"startValue", 0},
                        {"endValue", std::reduce(weights.begin(), weights.end())},
                        {"samples", mapped(samples, stack_of)},
                        {"weights", weights}});
  };
  std::vector metrics{&metric};
  add_once(metrics, &cpu_metric());
  add_once(metrics, &memory_metric());
  for (const Metric* each : metrics) {
    const auto sample_of = [&](NodeId id) {
      return std::pair(id, each->own(profile, profile.tree[id]));
    };
    add(each->label, each->unit == "bytes" ? "bytes" : "none",
        mapped(profile.tree.ids(), sample_of));
  }
  Samples in_order;
  std::uint64_t cpu = 0;
  for (const TimelinePoint& point : profile.timeline.points) {
    in_order.emplace_back(point.position.node, point.cpu - cpu);
    cpu = point.cpu;
  }
  if (!in_order.empty()) add("CPU instructions in order of execution (sampled)", "none", in_order);

  Json shared = Json::array();
  for (const auto& [name, file, line] : frames.items) {
    Json& frame = shared.emplace_back(Json{{"name", name}});
    if (!file.empty()) frame["file"] = file;
    if (line != 0) frame["line"] = line;
  }
  return to_text({{"$schema", "https://www.speedscope.app/file-format-schema.json"},
                  {"name", profile.run.name},
                  {"exporter", "soroprof"},
                  {"activeProfileIndex", 0},
                  {"shared", {{"frames", std::move(shared)}}},
                  {"profiles", std::move(profiles)}}) +
         "\n";
}

}  // namespace soroprof
