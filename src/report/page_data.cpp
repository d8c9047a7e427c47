#include "report/page_data.h"

#include "analysis/labels.h"
#include "base/json.h"
#include "report/json_report.h"
#include "report/palette.h"
#include "report/phrases.h"

namespace soroprof {
namespace {

Json frames_json(const CallTree& tree, const Palette& palette) {
  Json frames = Json::array();
  for (const Frame& frame : tree.frames()) {
    Json json{{"name", label_of(frame)},
              {"kind", name_of(frame.kind)},
              {"category", name_of(frame.category)},
              {"color", palette.colors[frames.size()]}};
    const std::pair<const char*, std::string> details[] = {{"contract", frame.contract},
                                                           {"key", key_frame_of(frame)},
                                                           {"definition", definition_of(frame)}};
    for (const auto& [name, text] : details) {
      if (!text.empty()) json[name] = text;
    }
    frames.push_back(std::move(json));
  }
  return frames;
}

// A column for each field, which is far smaller than an object for each node.
Json nodes_json(const CallTree& tree) {
  const auto column = [&](auto value_of) {
    Json values = Json::array();
    for (const Node& node : tree.nodes()) values.push_back(value_of(node));
    return values;
  };
  const auto types = [](const Node& node) {
    std::vector<std::uint64_t> flat;
    for (const TypeCost& type : node.types)
      flat.insert(flat.end(), {type.type, type.count, type.cost.cpu, type.cost.memory});
    return flat;
  };
  return {{"parent", column([](const Node& node) { return index_of(node.parent); })},
          {"frame", column([](const Node& node) { return index_of(node.frame); })},
          {"file", column([](const Node& node) { return index_of(node.at.file); })},
          {"line", column([](const Node& node) { return node.at.line; })},
          {"calls", column([](const Node& node) { return node.calls; })},
          {"billed", column([](const Node& node) { return node.fuel.billed; })},
          {"executed", column([](const Node& node) { return node.fuel.executed; })},
          {"types", column(types)}};
}

Json metrics_json(const Profile& profile) {
  Json metrics = Json::array();
  for (const Metric& metric : all_metrics()) {
    std::vector<std::uint64_t> values;
    for (const Node& node : profile.tree.nodes()) values.push_back(metric.own(profile, node));
    metrics.push_back({{"name", metric.name}, {"label", metric.label}, {"values", values}});
  }
  return metrics;
}

}  // namespace

Json page_data(const Profile& profile, const Metric& metric) {
  const Palette palette = palette_for(profile.tree);
  Json legend = Json::array();
  for (const Swatch& swatch : palette.legend) {
    legend.push_back(
        {{"label", swatch.label}, {"contract", swatch.contract}, {"color", swatch.color}});
  }
  return {{"report", explained_report(profile)},
          {"where", where_it_ran(profile.run)},
          {"fidelityReason", fidelity_reason(profile.run)},
          {"caveats", caveats(profile)},
          {"legend", std::move(legend)},
          {"costTypes", profile.cost_types},
          {"files", profile.tree.files()},
          {"frames", frames_json(profile.tree, palette)},
          {"nodes", nodes_json(profile.tree)},
          {"metrics", metrics_json(profile)},
          {"metric", metric.name}};
}

}  // namespace soroprof
