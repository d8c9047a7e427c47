#include "base/json.h"
#include "formats/json/json_report.h"
#include "formats/text/advice_text.h"
#include "formats/text/phrases.h"
#include "query/lines.h"
#include "query/post_mortem.h"
#include "query/storage.h"

namespace soroprof {
namespace {

Json fee_json(const ResourceFee& fee) {
  Json parts = mapped(fee.parts, [&](const FeePart& part) {
    return Json{{"name", part.name}, {"stroops", part.stroops}};
  });
  return {
      {"non_refundable", fee.non_refundable},
      {"refundable", fee.refundable},
      {"rent", fee.rent},
      {"total", fee.total()},
      {"basis", name_of(fee.basis)},
      {"parts", std::move(parts)},
      {"range", fee.range ? Json{{"least", fee.range->least}, {"most", fee.range->most}} : Json()}};
}

Json storage_json(const Profile& profile) {
  const std::vector<NodeId> charged = charged_lines(profile.tree);
  return mapped(storage_uses(profile), [&](const KeyUse& use) {
    const KeyRecord& key = profile.bill.keys[use.index];
    return Json{{"key", profile.labels.key(key.key)},
                {"contract", or_null(key.key.contract)},
                {"writable", key.writable},
                {"used", !key.unused},
                {"reads", or_null(use.reads)},
                {"writes", or_null(use.writes)},
                {"size_before", or_null(key.size_before)},
                {"size_after", or_null(key.size_after)},
                {"live_until_before", or_null(key.live_until_before)},
                {"live_until_after", or_null(key.live_until_after)},
                {"ttl_assumed", key.ttl_assumed},
                {"restored", key.restored},
                {"read_fee", key.read_fee},
                {"write_fee", key.write_fee},
                {"rent", key.rent},
                {"decode_cpu", or_null(use.decode_cpu)},
                {"lines", lines_of(profile, charged, use.nodes)},
                {"nodes", use.nodes}};
  });
}

Json advice_json(const Advice& advice, double calls_per_day) {
  constexpr double stroops_per_xlm = 1e7;
  Json resources = Json::object();
  for (const auto& [resource, amount] : advice.resources) resources[name_of(resource)] = amount;
  return {{"kind", advice.kind},
          {"title", advice.title},
          {"finding", advice.finding},
          {"change", advice.change},
          {"gives_up", or_null(advice.gives_up)},
          {"line", or_null(advice.line)},
          {"cpu", or_null(advice.saved(Resource::cpu))},
          {"stroops", advice.stroops},
          {"xlm_per_day", calls_per_day == 0 ? Json()
                                             : Json(static_cast<double>(advice.stroops) *
                                                    calls_per_day / stroops_per_xlm)},
          {"xlm_per_year", advice.per_year ? Json(*advice.per_year / stroops_per_xlm) : Json()},
          {"rent_per_year", advice.rent_per_year},
          {"worst_fee", or_null(advice.worst_fee)},
          {"nodes", advice.nodes},
          {"contract", or_null(advice.contract)},
          {"saving", saving_sentence(advice, calls_per_day)},
          {"basis", advice.basis()},
          {"helps", advice.helps()},
          {"resources", std::move(resources)},
          {"shared_cpu", advice.shared_cpu},
          {"changes_layout", advice.changes_layout}};
}

}  // namespace

Json summed_advice_json(const std::vector<SummedAdvice>& advice) {
  return mapped(advice, [](const SummedAdvice& item) {
    Json json = advice_json(item.advice, 0);
    json["saving"] = saving_sentence(item);
    std::uint64_t calls = 0;
    json["functions"] = mapped(item.functions, [&](const FunctionSaving& it) {
      calls += it.calls;
      return Json{
          {"function", it.function}, {"calls", it.calls}, {"stroops", it.stroops}, {"cpu", it.cpu}};
    });
    json["calls"] = calls;
    json.erase("nodes");
    return json;
  });
}

void add_bill_figures(Json& report, const Profile& profile) {
  report["fee"] = profile.bill.fee ? fee_json(*profile.bill.fee) : Json();
  if (const auto& paid = profile.bill.payment)
    report["paid"] = {
        {"total", paid->total}, {"inclusion_fee", paid->inclusion}, {"refund", paid->refund}};
  Json& limits = report["limits"] = Json::array();
  for (const Limit& limit : profile.bill.limits) {
    limits.push_back({{"name", name_of(limit.resource)},
                      {"label", label_of(limit.resource)},
                      {"used", limit.used},
                      {"declared", or_null(limit.declared)},
                      {"allowed", or_null(limit.allowed)},
                      {"basis", name_of(limit.basis)}});
  }
  const std::optional<Resource> binding = binding_limit(profile);
  report["limit"] = binding ? Json(name_of(*binding)) : Json();
  const std::optional<Need>& need = profile.evidence.need;
  report["needed"] = need ? Json{{"cpu", need->cpu},
                                 {"memory", need->memory},
                                 {"more_than", need->more_than},
                                 {"error", or_null(need->error)}}
                          : Json();
}

void add_explanation(Json& report, const Profile& profile) {
  report["post_mortem"] = post_mortem(profile);
  report["storage"] = storage_json(profile);
  report["stacks"] = mapped(profile.evidence.stacks, [&](const StackUse& stack) {
    return Json{{"contract", profile.name_of_code(stack.wasm)},
                {"wasm", stack.wasm},
                {"size", stack.size},
                {"peak", stack.peak},
                {"bound", or_null(stack.bound)}};
  });
  // An empty list says that nothing is worth changing, so it is given only if advice was looked
  // for.
  if (profile.evidence.gathered)
    report["advice"] = mapped(advice_for(profile), [&](const Advice& advice) {
      return advice_json(advice, profile.calls_per_day);
    });
}

}  // namespace soroprof
