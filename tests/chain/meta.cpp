#include "chain/meta.h"

#include "base/crypto.h"
#include "engine/billing/usage.h"
#include "stellar/xdr.h"
#include "support/stellar_xdr.h"

namespace soroprof::test {
namespace {

Json core_event(const Json& topics, const Json& data, bool succeeded) {
  return {{"in_successful_contract_call", succeeded},
          {"event",
           {{"ext", "v0"},
            {"contract_id", nullptr},
            {"type_", "diagnostic"},
            {"body", {{"v0", {{"topics", topics}, {"data", data}}}}}}}};
}

// The host's last error event has the one that ended the call.
Json final_error(const Json& events, const Outcome& outcome) {
  if (outcome.over_budget()) return {{"error", {{"budget", "exceeded_limit"}}}};
  Json error;
  for (const Json& each : events) {
    const Json& topics = each["event"]["body"]["v0"]["topics"];
    if (topics[0] == Json{{"symbol", "error"}}) error = topics[1];
  }
  return error;
}

}  // namespace

Bytes xdr_bytes(const std::string& type, const Json& value) {
  return from_base64(encode_xdr(type, value)).value();
}

Json json_list(const char* type, const std::vector<Bytes>& values) {
  Json list = Json::array();
  for (const Bytes& value : values) {
    list.push_back(xdr::to_json(type, value));
    // The encoder is of an earlier XDR version, which has another name for an event's type.
    Json& event = list.back().contains("event") ? list.back()["event"] : list.back();
    if (event.contains("type")) event["type_"] = Json(event["type"]);
  }
  return list;
}

Json whole_settings(const Settings& settings) {
  // Those of a whole ledger, which no call's cost depends on.
  const Json rest{{"contract_compute_v0", {{"ledger_max_instructions", 580'000'000}}},
                  {"contract_ledger_cost_v0",
                   {{"ledger_max_disk_read_entries", 1000},
                    {"ledger_max_disk_read_bytes", 400'000},
                    {"ledger_max_write_ledger_entries", 1000},
                    {"ledger_max_write_bytes", 300'000}}},
                  {"contract_bandwidth_v0", {{"ledger_max_txs_size_bytes", 300'000}}},
                  {"state_archival",
                   {{"max_entries_to_archive", 1000},
                    {"live_soroban_state_size_window_sample_size", 30},
                    {"live_soroban_state_size_window_sample_period", 64},
                    {"eviction_scan_size", 500'000},
                    {"starting_eviction_scan_level", 7}}}};
  Json set = settings_to_json(settings);
  for (Json& entry : set["updated_entry"]) {
    const std::string name = entry.begin().key();
    if (rest.contains(name)) entry.front().update(rest[name]);
    if (!entry.front().is_array()) continue;
    for (Json& price : entry.front()) price["ext"] = "v0";
  }
  return set;
}

Json ledger_header(const LedgerInfo& ledger, ByteView previous_hash,
                   ByteView transaction_set_hash) {
  const std::string zeros(2 * hash_size, '0');
  return {{"ledger_version", ledger.protocol},
          {"previous_ledger_hash", to_hex(previous_hash)},
          {"scp_value",
           {{"tx_set_hash", to_hex(transaction_set_hash)},
            {"close_time", ledger.close_time},
            {"upgrades", Json::array()},
            {"ext", "basic"}}},
          {"tx_set_result_hash", zeros},
          {"bucket_list_hash", zeros},
          {"ledger_seq", ledger.sequence},
          {"total_coins", 0},
          {"fee_pool", 0},
          {"inflation_seq", 0},
          {"id_pool", 0},
          {"base_fee", 100},
          {"base_reserve", ledger.base_reserve},
          {"max_tx_set_size", 1000},
          {"skip_list", Json::array({zeros, zeros, zeros, zeros})},
          {"ext", "v0"}};
}

Json transaction_set(ByteView previous_hash, const Json& classic, const Json& soroban) {
  Json components = Json::array();
  if (!classic.empty()) {
    components.push_back(
        {{"txset_comp_txs_maybe_discounted_fee", {{"base_fee", nullptr}, {"txs", classic}}}});
  }
  Json stages = Json::array();
  for (const Json& envelope : soroban) stages.push_back(Json::array({Json::array({envelope})}));
  const Json phases = Json::array(
      {{{"v0", components}}, {{"v1", {{"base_fee", nullptr}, {"execution_stages", stages}}}}});
  return {{"v1", {{"previous_ledger_hash", to_hex(previous_hash)}, {"phases", phases}}}};
}

Json diagnostics_of(const Invocation& invocation, const Outcome& outcome) {
  const auto symbol = [](const char* name) { return Json{{"symbol", name}}; };
  Json events = json_list("DiagnosticEvent", outcome.diagnostics);
  if (!outcome.succeeded()) {
    const Json topics = Json::array({symbol("host_fn_failed"), final_error(events, outcome)});
    events.push_back(core_event(topics, "void", false));
  }
  const std::pair<const char*, std::uint64_t> metrics[] = {
      {"ledger_read_byte", disk_read_bytes(invocation)},
      {"ledger_write_byte", write_bytes(outcome)},
      {"emit_event_byte", event_bytes(outcome)},
      {"cpu_insn", outcome.cpu},
      {"mem_byte", outcome.memory}};
  for (const auto& [name, value] : metrics) {
    events.push_back(core_event(Json::array({symbol("core_metrics"), symbol(name)}),
                                {{"u64", value}}, outcome.succeeded()));
  }
  return events;
}

Json soroban_meta(const Outcome& outcome, const Fee& fee) {
  return {{"ext",
           {{"v1",
             {{"ext", "v0"},
              {"total_non_refundable_resource_fee_charged", fee.non_refundable},
              {"total_refundable_resource_fee_charged", fee.refundable},
              {"rent_fee_charged", fee.rent}}}}},
          {"return_value", outcome.succeeded() ? xdr::to_json("ScVal", outcome.value) : Json()}};
}

Json result_of(const Outcome& outcome) {
  if (!outcome.succeeded()) return outcome.over_budget() ? "resource_limit_exceeded" : "trapped";
  return {{"success", to_hex(sha256(outcome.value + xdr::list_of(outcome.events)))}};
}

}  // namespace soroprof::test
