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
  Settings settings = *this;
  const SourceCostsRequest chosen{.scenario = text("scenario"),
                                  .trace = text("trace"),
                                  .store = text("store"),
                                  .uses_tests = ours.contains("tests") && ours["tests"] == true};
  if (chosen != SourceCostsRequest()) settings.workload = chosen;
  settings.workload.baseline = text("baseline") ? text("baseline") : workload.baseline;
  if (const auto name = text("metric")) settings.metric = &cost_metric_named(*name);
  return settings;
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
