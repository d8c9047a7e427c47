#include <array>

#include "base/json.h"
#include "base/text.h"
#include "formats/flamegraph/formats.h"
#include "formats/flamegraph/palette.h"
#include "formats/json/json_report.h"
#include "formats/text/phrases.h"
#include "query/functions.h"
#include "query/lines.h"
#include "query/single_calls.h"

namespace soroprof {
namespace {

// Addresses, hashes and colours recur in thousands of frames, so each is written once.
using Strings = Interner<std::string>;

// The profile's functions, and each host call's storage key, which is drawn as a frame too.
class Functions {
 public:
  Functions(const Profile& profile, const Palette& palette) {
    const std::vector<FunctionId> ids = functions_by_frame(profile.tree);
    for (const Frame& frame : profile.tree.frames()) {
      const std::size_t index = of_frame.size();
      const std::size_t color = strings_(palette.colors[index]);
      const std::size_t contract = strings_(frame.contract);
      const std::size_t swatch = palette.swatches[index];
      const std::size_t first = index_of(ids[index]);
      of_frame.push_back(
          first < index ? of_frame[first]
                        : rows_({strings_(profile.labels.title(frame)),
                                 strings_(std::string(name_of(frame.kind))), contract,
                                 strings_(profile.labels.definition(frame)), strings_(frame.wasm),
                                 color, swatch, frame.library ? 1U : 0U}));
      const std::string key = profile.labels.key_frame(frame);
      const std::size_t none = strings_("");
      key_of_frame.push_back(key.empty() ? 0
                                         : rows_({strings_(key), strings_("key"), contract, none,
                                                  none, color, swatch, 0}));
    }
  }

  [[nodiscard]] Json json() const {
    Json json{{"strings", strings_.items}};
    for (std::size_t field = 0; field < fields.size(); ++field)
      json[fields.at(field)] = mapped(rows_.items, [&](const Row& row) { return row.at(field); });
    return json;
  }

  std::vector<std::size_t> of_frame;
  std::vector<std::size_t> key_of_frame;  // The root's function stands for none.

 private:
  static constexpr std::array fields = {"name", "kind",  "contract", "definition",
                                        "wasm", "color", "swatch",   "library"};
  using Row = std::array<std::size_t, fields.size()>;

  Strings strings_;
  Interner<Row> rows_;
};

// One row for each cost type that a node was charged.
Json charges_json(const CallTree& tree) {
  using Charge = std::pair<NodeId, TypeCost>;
  std::vector<Charge> charges;
  for (const NodeId id : tree.ids()) {
    for (const TypeCost& type : tree[id].types) charges.emplace_back(id, type);
  }
  return {{"node", mapped(charges, [](const Charge& it) { return index_of(it.first); })},
          {"type", mapped(charges, [](const Charge& it) { return it.second.type; })},
          {"count", mapped(charges, [](const Charge& it) { return it.second.count; })},
          {"cpu", mapped(charges, [](const Charge& it) { return it.second.cost.cpu; })},
          {"memory", mapped(charges, [](const Charge& it) { return it.second.cost.memory; })}};
}

Json nodes_json(const CallTree& tree, const Functions& functions) {
  const std::vector<Node>& nodes = tree.nodes();
  const auto by_frame = [&](const std::vector<std::size_t>& values) {
    return mapped(nodes, [&](const Node& node) { return values[index_of(node.frame)]; });
  };
  return {{"parent", mapped(nodes, [](const Node& node) { return index_of(node.parent); })},
          {"func", by_frame(functions.of_frame)},
          {"key", by_frame(functions.key_of_frame)},
          {"file", mapped(nodes, [](const Node& node) { return index_of(node.at.file); })},
          {"line", mapped(nodes, [](const Node& node) { return node.at.line; })},
          {"charged", mapped(charged_lines(tree), index_of<NodeId>)},
          {"index", mapped(nodes, [&](const Node& node) { return tree[node.frame].function; })},
          {"calls", mapped(nodes, &Node::calls)},
          {"billed", mapped(nodes, [](const Node& node) { return node.fuel.billed; })},
          {"executed", mapped(nodes, [](const Node& node) { return node.fuel.executed; })}};
}

Json metrics_json(const Profile& profile) {
  Json metrics = Json::array();
  for (const Metric& metric : all_metrics()) {
    if (!is_known(profile, metric)) continue;
    const auto own = [&](const Node& node) { return metric.own(profile, node); };
    metrics.push_back({{"name", metric.name},
                       {"label", metric.label},
                       {"values", mapped(profile.tree.nodes(), own)}});
  }
  return metrics;
}

Json timeline_json(const Timeline& timeline) {
  const auto node = [](const TimelinePoint& point) { return index_of(point.position.node); };
  return {{"step", timeline.step},
          {"cpu", mapped(timeline.points, &TimelinePoint::cpu)},
          {"memory", mapped(timeline.points, &TimelinePoint::memory)},
          {"node", mapped(timeline.points, node)}};
}

Json spans_json(const Profile& profile) {
  Json spans = mapped(profile.spans.kept, [&](const Span& span) {
    return Json{{"parent", span.parent ? Json(*span.parent) : Json(-1)},
                {"node", index_of(span.position.node)},
                {"start", span.start_cpu},
                {"end", span.end_cpu},
                {"arguments", shown_arguments(profile, span)},
                {"result", span.result},
                {"ok", span.ok}};
  });
  for (const auto& [index, suspicion] : suspect_spans(profile))
    spans[index]["suspicion"] = {{"tag", suspicion.tag}, {"reason", suspicion.reason}};
  return spans;
}

Json wasm_function_json(const WasmListing& listing, Strings& texts) {
  using Listed = ListedInstruction;
  const std::vector<Listed>& code = listing.instructions;
  return {{"wasm", listing.wasm},
          {"index", listing.function},
          {"name", listing.name},
          {"offset", mapped(code, &Listed::offset)},
          {"depth", mapped(code, &Listed::depth)},
          {"text", mapped(code, [&](const Listed& listed) { return texts(listed.text); })},
          {"billed", mapped(code, [](const Listed& listed) { return listed.fuel.billed; })},
          {"executed", mapped(code, [](const Listed& listed) { return listed.fuel.executed; })}};
}

Json wasm_json(const Listings& listings) {
  Strings texts;
  Json functions = mapped(listings.functions, [&](const WasmListing& listing) {
    return wasm_function_json(listing, texts);
  });
  return {{"functions", std::move(functions)},
          {"texts", texts.items},
          {"leftOut", listings.functions_left_out}};
}

Json swatch_json(const Swatch& swatch) {
  return {{"label", swatch.label}, {"contract", swatch.contract}, {"color", swatch.color}};
}

}  // namespace

Json page_data(const Profile& profile, const Metric& metric, const Listings& listings) {
  const Palette palette = palette_for(profile);
  const Functions functions(profile, palette);
  const std::optional<Failure>& failure = profile.failure;
  // An object copies all its fields each time that it grows, so it starts with room for them.
  Json::object_t data;
  data.reserve(32);
  data["report"] = explained_report(profile);
  data["where"] = where_it_ran(profile.run);
  data["fidelityReason"] = fidelity_reason(profile.run);
  data["caveats"] = caveats(profile);
  data["isLocal"] = profile.run.is_local() || profile.is_sum;
  data["isSum"] = profile.is_sum;
  data["site"] = site_phrase(profile);
  data["failure"] =
      failure ? Json{{"node", index_of(failure->position.node)}, {"reason", failure->reason()}}
              : Json();
  data["legend"] = mapped(palette.legend, swatch_json);
  data["costTypes"] = profile.cost_types;
  data["cpuPerFuel"] = profile.cpu_per_fuel;
  data["files"] = mapped(profile.tree.files(),
                         [&](const SourceFile& file) { return profile.labels.place(file); });
  data["functions"] = functions.json();
  data["nodes"] = nodes_json(profile.tree, functions);
  data["charges"] = charges_json(profile.tree);
  data["metrics"] = metrics_json(profile);
  data["metric"] = metric.name;
  data["timeline"] = timeline_json(profile.timeline);
  data["spans"] = spans_json(profile);
  data["spansLeftOut"] = profile.spans.left_out;
  data["sources"] = mapped(listings.sources, [&](const SourceListing& source) {
    return Json{{"file", profile.labels.place(source.file)}, {"lines", source.lines}};
  });
  data["wasm"] = wasm_json(listings);
  data["pprof"] = to_base64(to_pprof(profile, metric));
  return data;
}

}  // namespace soroprof
