// speedscope's own file format: a profile for each metric, and the timeline.
#include <map>
#include <tuple>

#include "base/json.h"
#include "formats/flamegraph/formats.h"

namespace soroprof {
namespace {

class SpeedscopeWriter {
 public:
  explicit SpeedscopeWriter(const Profile& profile) : profile_(profile) {}

  void add_metric(const Metric& metric) {
    start(std::string(metric.label), metric.unit == "bytes" ? "bytes" : "none");
    for (const NodeId id : profile_.tree.ids())
      add_sample(id, metric.own(profile_, profile_.tree[id]));
  }

  void add_timeline() {
    start("CPU instructions in order of execution (sampled)", "none");
    std::uint64_t cpu = 0;
    for (const TimelinePoint& point : profile_.timeline.points) {
      add_sample(point.position.node, point.cpu - cpu);
      cpu = point.cpu;
    }
  }

  Json finish() && {
    return {{"$schema", "https://www.speedscope.app/file-format-schema.json"},
            {"name", profile_.run.name},
            {"exporter", "soroprof"},
            {"activeProfileIndex", 0},
            {"shared", {{"frames", std::move(frames_)}}},
            {"profiles", std::move(profiles_)}};
  }

 private:
  void start(const std::string& name, const char* unit) {
    profiles_.push_back({{"type", "sampled"},
                         {"name", name},
                         {"unit", unit},
                         {"startValue", 0},
                         {"endValue", 0U},
                         {"samples", Json::array()},
                         {"weights", Json::array()}});
  }

  void add_sample(NodeId leaf, std::uint64_t weight) {
    if (weight == 0) return;
    const CallTree& tree = profile_.tree;
    std::vector<std::size_t> stack;
    for (const NodeId id : tree.stack(leaf)) {
      const Frame& frame = tree.frame_of(id);
      const SourceLine at = tree[id].at;
      stack.push_back(frame_index(profile_.labels.title(frame),
                                  profile_.labels.place(at.line == 0 ? frame.file : tree[at.file]),
                                  at.line));
      if (const std::string key = profile_.labels.key_frame(frame); !key.empty())
        stack.push_back(frame_index(key, "", 0));
    }
    Json& profile = profiles_.back();
    profile["samples"].push_back(stack);
    profile["weights"].push_back(weight);
    profile["endValue"] = to_unsigned(profile["endValue"]) + weight;
  }

  std::size_t frame_index(const std::string& name, const std::string& file, std::uint32_t line) {
    const auto [place, added] = indices_.try_emplace({name, file, line}, frames_.size());
    if (added) frames_.push_back({{"name", name}});
    if (added && !file.empty()) frames_.back()["file"] = file;
    if (added && line != 0) frames_.back()["line"] = line;
    return place->second;
  }

  const Profile& profile_;
  Json frames_ = Json::array();
  Json profiles_ = Json::array();
  std::map<std::tuple<std::string, std::string, std::uint32_t>, std::size_t> indices_;
};

}  // namespace

std::string to_speedscope(const Profile& profile, const Metric& metric) {
  SpeedscopeWriter writer(profile);
  writer.add_metric(metric);
  for (const Metric* other : {&cpu_metric(), &memory_metric()}) {
    if (other != &metric) writer.add_metric(*other);
  }
  if (!profile.timeline.points.empty()) writer.add_timeline();
  return to_text(std::move(writer).finish()) + "\n";
}

}  // namespace soroprof
