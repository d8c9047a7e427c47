// A search as JSON, whose fields are documented and must keep working.
#include "base/lists.h"
#include "formats/growth/growth_text.h"
#include "formats/text/unknowns_report.h"
#include "tools/sweep/search_report.h"

namespace soroprof {
namespace {

Json driver_json(const Driver& driver) {
  return {{"name", driver.name()},
          {"repeat", driver.repeat},
          {"fresh", driver.fresh},
          {"ledgers_apart", driver.clock.ledgers},
          {"argument", or_null(driver.argument)}};
}

Json finding_json(const GrowthFinding& finding) {
  Json json = driver_json(finding.driver);
  const auto& simulated = finding.simulation_fails;
  json.update(
      {{"fails", finding.fails},
       {"limit", name_of(finding.limit)},
       {"allowed", finding.allowed},
       {"after", finding.after},
       {"size", or_null(finding.size)},
       {"ledgers_later", finding.wait.ledgers},
       {"confirmed", finding.is_confirmed},
       {"seen_to_fit", finding.seen_to_fit},
       {"key", or_null(finding.key)},
       {"line", or_null(finding.line.label)},
       {"anyone", finding.causer.is_anyone()},
       {"signer", or_null(finding.causer.signer)},
       {"own_key", finding.causer.harms_only_self},
       {"cost", finding.cost},
       {"moves_funds", finding.moves_funds},
       {"view", finding.is_view},
       {"simulation_fails",
        simulated ? Json{{"after", simulated->first}, {"limit", name_of(simulated->second)}}
                  : Json()},
       {"curve", mapped(finding.curve,
                        [](const GrowthPoint& it) {
                          return Json{{"count", it.count}, {"used", it.used}, {"fee", it.fee}};
                        })},
       {"message", finding_headline(finding)},
       {"remedy", remedy_for(finding)},
       {"scenario", finding.scenario.string()},
       {"must_fit", or_null(finding.must_fit)},
       {"accepted", finding.is_accepted()}});
  return json;
}

Json bound_json(const Bound& bound) {
  Json json{{"kind", bound_kind_names.at(static_cast<std::size_t>(bound.kind))}};
  json.update(driver_json(bound.driver));
  json.update({{"at", bound.at},
               {"limit", bound.limit ? Json(name_of(*bound.limit)) : Json()},
               {"message", bound_sentence(bound)}});
  return json;
}

}  // namespace

Json search_json(const GrowthReport& report) {
  const auto names_of = [](const auto& reasons) {
    return mapped(reasons, [](const auto& it) { return it.first; });
  };
  Json reasons = report.not_exercised;
  reasons.update(report.not_repeated);
  Json json{{"format", "soroprof-growth"},
            {"version", 1},
            {"workload", report.workload},
            {"seed", report.seed},
            {"findings", mapped(report.findings, finding_json)},
            {"bounds", mapped(report.bounds, bound_json)},
            {"exercised", report.exercised},
            {"not_exercised", names_of(report.not_exercised)},
            {"repeated", report.repeated},
            {"not_repeated", names_of(report.not_repeated)},
            {"reasons", reasons},
            {"instructions", report.instructions},
            {"instructions_run", report.instructions_run},
            {"notes", report.notes},
            {"failures", report.failures}};
  add_verdict_json(json, report.verdict(), report.unknowns);
  return json;
}

}  // namespace soroprof
