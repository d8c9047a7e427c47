#include "formats/json/json_report.h"

#include "base/json.h"
#include "formats/text/phrases.h"
#include "query/cause.h"
#include "query/functions.h"
#include "query/lines.h"

namespace soroprof {
namespace {

Json figures(const Cost& cost) { return {{"cpu", cost.cpu}, {"memory", cost.memory}}; }

Json fuel_json(const Fuel& fuel, const RunInfo& run) {
  return {{"billed", fuel.billed},
          {"executed", run.knows_what_ran() ? Json(fuel.executed) : Json()}};
}

Json share_json(const char* name, const std::string& text, const char* counter, std::uint64_t count,
                const Cost& cost) {
  return {{name, text}, {counter, count}, {"cpu", cost.cpu}, {"memory", cost.memory}};
}

Json function_json(const Profile& profile, const FunctionCost& function) {
  const Frame& frame = function.frame;
  Json json{{"name", profile.labels.name(frame)},  {"kind", name_of(frame.kind)},
            {"contract", or_null(frame.contract)}, {"file", or_null(frame.file.path)},
            {"line", or_null(frame.line)},         {"calls", function.calls},
            {"self", figures(function.self)},      {"total", figures(function.total)},
            {"category", name_of(frame.category)}};
  if (!frame.wasm.empty()) json["wasm"] = frame.wasm;
  if (frame.kind == FrameKind::wasm) json["index"] = frame.function;
  if (frame.is_guest_code()) json["fuel"] = fuel_json(function.fuel, profile.run);
  if (frame.library) json["library"] = true;
  if (!frame.wraps.empty()) json["wraps"] = frame.wraps;
  for (const TypeCost& type : function.types) {
    json["cost_types"].push_back(
        share_json("type", profile.cost_types.at(type.type), "count", type.count, type.cost));
  }
  std::map<std::string, FunctionCost::KeyUse> by_label;
  for (const auto& [key, use] : function.keys)
    by_label[key.contract == frame.contract ? profile.labels.key(key) : profile.labels.title(key)] =
        use;
  for (const auto& [key, use] : by_label)
    json["keys"].push_back(share_json("key", key, "calls", use.calls, use.cost));
  return json;
}

Json site_json(const Profile& profile, const FailureSite& site) {
  return {{"file", profile.tree[site.at.file].path},
          {"line", or_null(site.at.line)},
          {"function", profile.tree[site.function].name},
          {"certain", site.certain},
          {"text", or_null(site.text)}};
}

Json failure_json(const Profile& profile, const Cause& cause) {
  const CallTree& tree = profile.tree;
  const std::optional<Failure>& failure = profile.failure;
  const auto frame_json = [&](NodeId id) {
    return Json{{"name", profile.labels.name(tree.frame_of(id))},
                {"file", or_null(tree[tree[id].at.file].path)},
                {"line", or_null(tree[id].at.line)}};
  };
  Json json{{"reason", profile.failure_reason()},
            {"charge", failure ? or_null(failure->charge()) : Json()},
            {"stack", mapped(failure ? tree.stack(failure->position.node) : std::vector<NodeId>(),
                             frame_json)},
            {"kind", name_of(cause.kind)},
            {"message", cause.message},
            {"details", cause.details},
            {"remedy", or_null(cause.remedy)},
            {"site", profile.site ? site_json(profile, *profile.site) : Json()}};
  const std::string panic =
      panic_kind_names.at(profile.site ? static_cast<std::size_t>(profile.site->panic) : 0);
  const std::string footprint = cause.is_read_only ? "read_only" : "undeclared";
  const bool names_key = cause.kind == CauseKind::outside_footprint && !cause.key.empty();
  const std::pair<const char*, std::string> subjects[] = {
      {"panic", panic},
      {"contract", cause.contract},
      {"key", cause.key},
      {"footprint", names_key ? footprint : ""},
      {"nearest_key", cause.nearest_key},
      {"error_name", cause.error_name},
      {"error_doc", cause.error_doc},
      {"address", cause.address},
      {"argument", cause.argument},
      {"path", cause.path},
      {"moved_by", key_mover_names.at(index_of(cause.moved_by))}};
  for (const auto& [name, subject] : subjects) {
    if (!subject.empty()) json[name] = subject;
  }
  return json;
}

Json risk_json(const Profile& profile, const Risk& risk) {
  Json json{{"kind", risk_kind_names.at(static_cast<std::size_t>(risk.kind))},
            {"key", or_null(profile.labels.key(risk.key))},
            {"contract", or_null(risk.key.contract)},
            {"ledgers", risk.ledgers},
            {"message", risk_sentence(risk, profile)}};
  if (risk.kind == RiskKind::time_bound) json["seconds"] = risk.seconds;
  if (risk.kind == RiskKind::signature) json["address"] = risk.address;
  if (!risk.effect) return json;
  const auto& [failure, failure_as_declared, result, fee] = *risk.effect;
  json["failure"] = or_null(failure.empty() ? failure_as_declared : failure);
  json["fee"] = failure.empty() ? Json(fee) : Json();
  return json;
}

Json verdict_json(const TrialResult& verdict) {
  return {{"passes", verdict.passes()}, {"failure", or_null(verdict.failure)}};
}

Json simulation_json(const Simulation& simulation) {
  Json resources = Json::object();
  for (const DeclaredResource& resource : simulation.resources) {
    resources[resource.name] = {{"measured", resource.measured},
                                {"declared", or_null(resource.declared)},
                                {"suggested", resource.suggested}};
  }
  return {{"change", or_null(simulation.change)},
          {"as_declared", simulation.as_declared ? verdict_json(*simulation.as_declared) : Json()},
          {"within_limits", verdict_json(simulation.within_limits)},
          {"profiled_as_declared", simulation.profiled_as_declared},
          {"needs_signatures", simulation.needs_signatures},
          {"new_keys", simulation.new_keys},
          {"changed_entries", simulation.changed_entries},
          {"guesses_read", simulation.guesses_read},
          {"resources", std::move(resources)}};
}

void add_breakdown(Json& report, const Profile& profile) {
  const Fuel fuel = guest_fuel(profile);
  report["guest"] = {{"cpu", guest_cpu(profile)},
                     {"fuel", fuel_json(fuel, profile.run)},
                     {"cpu_with_lines", fuel_with_lines(profile) * profile.cpu_per_fuel}};
  const MemoryUse memory = memory_use(profile);
  report["memory"] = {{"linear", memory.linear},
                      {"vm", memory.vm},
                      {"ledger_entries", memory.ledger_entries},
                      {"host_objects", memory.host_objects},
                      {"not_replayed", memory.unknown},
                      {"allocated", profile.tree.total().allocated}};
}

}  // namespace

Json brief_report(const Profile& profile) {
  const RunInfo& run = profile.run;
  Json report{{"format", "soroprof-report"},
              {"version", 1},
              {"transaction", or_null(run.transaction)},
              {"ledger", run.ledger},
              {"protocol", run.protocol},
              {"status", name_of(run.status)},
              {"cost", run.has_cost() ? figures(run.cost) : Json()},
              {"chain", run.chain ? figures(*run.chain) : Json()},
              {"fidelity", name_of(run.fidelity)},
              {"cause", or_null(run.cause)},
              {"missing", run.missing},
              {"guessed", run.guessed},
              {"divergence", or_null(run.divergence)},
              {"cut_short", run.cut_short},
              {"folded", run.folded},
              {"name", run.name},
              {"call", run.call},
              {"result", or_null(run.result)},
              {"network", run.network},
              {"close_time", run.close_time},
              {"budget", figures(run.limit)},
              {"default_settings", or_null(run.default_settings)},
              {"notes", texts_of(run.notes)}};
  if (run.simulation) report["trial"] = simulation_json(*run.simulation);
  add_bill_figures(report, profile);
  if (run.fidelity != Fidelity::incomplete) add_breakdown(report, profile);
  if (const auto cause = cause_of(profile)) report["failure"] = failure_json(profile, *cause);
  for (const LoggedLine& line : run.log)
    report["log"].push_back({{"contract", or_null(line.contract)},
                             {"name", profile.labels.contract(line.contract)},
                             {"text", line.text}});
  if (run.risks)
    report["risks"] =
        mapped(*run.risks, [&](const Risk& risk) { return risk_json(profile, risk); });
  // A TTL operation has no metered cost, so even its brief report gives the rent of each key.
  if (profile.is_ttl_operation()) add_explanation(report, profile);
  return report;
}

Json explained_report(const Profile& profile) {
  Json report = brief_report(profile);
  add_explanation(report, profile);
  return report;
}

Json full_report(const Profile& profile) {
  Json report = explained_report(profile);
  Json functions = Json::array();
  for (const FunctionCost& function : function_costs(profile)) {
    if (!function.frame.is_fee()) functions.push_back(function_json(profile, function));
  }
  Json lines = mapped(line_costs(profile, cpu_metric()), [&](const LineCost& line) {
    return Json{{"file", profile.tree[line.at.file].path},
                {"line", line.at.line},
                {"function", profile.labels.name(profile.tree[line.function])},
                {"wasm", or_null(profile.tree[line.at.file].wasm)},
                {"guest_cpu", line.guest},
                {"host_cpu", line.host},
                {"total_cpu", line.total}};
  });
  report["functions"] = std::move(functions);
  report["lines"] = std::move(lines);
  return report;
}

}  // namespace soroprof
