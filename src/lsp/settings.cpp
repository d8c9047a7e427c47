#include "lsp/settings.h"

namespace soroprof::lsp {

Settings Settings::with(const Json& given) const {
  const Json& ours = given.contains("soroprof") ? given["soroprof"] : given;
  const auto text = [&](const char* name) -> std::optional<std::string> {
    if (!ours.contains(name) || ours[name].is_null()) return std::nullopt;
    if (!ours[name].is_string())
      throw Error(std::string("the setting ") + name + " is not text", "Put it in quotes.");
    return string_of(ours[name]).empty() ? std::nullopt : std::optional(string_of(ours[name]));
  };
  const auto is_on = [&](const char* name) {
    const Json& value = optional_field(ours, name);
    if (!value.is_null() && !value.is_boolean())
      throw Error(std::string("the setting ") + name + " is neither true nor false",
                  "Give one of those, with no quotes.");
    return value == true;
  };
  Settings settings = *this;
  const SourceCostsRequest chosen{.scenario = text("scenario"),
                                  .trace = text("trace"),
                                  .store = text("store"),
                                  .uses_tests = is_on("tests")};
  SourceCostsRequest& now = settings.workload;
  if (chosen != SourceCostsRequest()) {
    std::tie(now.scenario, now.trace, now.store, now.uses_tests) =
        std::tie(chosen.scenario, chosen.trace, chosen.store, chosen.uses_tests);
  }
  if (const auto baseline = text("baseline")) now.baseline = baseline;
  if (const auto features = text("features")) now.features = {*features};
  now.all_features = now.all_features || is_on("allFeatures");
  now.no_default_features = now.no_default_features || is_on("noDefaultFeatures");
  now.skips_growth = now.skips_growth || is_on("skipGrowth");
  if (const auto name = text("metric")) settings.metric = &cost_metric_named(*name);
  settings.require_one_meaning();
  return settings;
}

void Settings::require_one_meaning() const {
  workload.require_one_meaning();
  if (workload.store && metric == &cost_metric_named("fee"))
    throw Error("a store has no fee for a line, so its hints cannot show one",
                "Choose the metric cpu or memory.");
}

SourceCostsRequest Settings::workload_in(const Path& root, const Path& folder) const {
  SourceCostsRequest request = workload;
  request.folder = folder;
  if (request.scenario) request.scenario = root / *request.scenario;
  if (request.trace) request.trace = root / *request.trace;
  if (request.store && request.store->find("://") == std::string::npos)
    request.store = root / *request.store;
  return request;
}

}  // namespace soroprof::lsp
