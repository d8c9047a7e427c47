#include "chain/chain_writer.h"

#include "chain/meta.h"
#include "engine/billing/usage.h"
#include "engine/host/host_info.h"
#include "stellar/xdr.h"

namespace soroprof::test {
namespace {

constexpr std::int64_t inclusion_fee = 100;
constexpr std::int64_t generous_resource_fee = 2'000'000'000;
constexpr std::uint64_t seconds_in_ledger = 5;

LedgerInfo genesis(std::uint32_t protocol) {
  LedgerInfo ledger = empty_ledger(protocol);
  ledger.sequence = 1;
  ledger.network_id = sha256(ChainWriter::passphrase);
  return ledger;
}

Settings fitted(Settings settings, std::uint32_t protocol) {
  fit_prices(settings, protocol);
  return settings;
}

// A TransactionV1Envelope or a FeeBumpTransactionEnvelope, under its tag, and its hash.
std::pair<Json, Bytes> signed_by(const std::string& name, const char* tag, const Json& body) {
  const Bytes hash = sha256(xdr_bytes("TransactionSignaturePayload",
                                      {{"network_id", to_hex(sha256(ChainWriter::passphrase))},
                                       {"tagged_transaction", {{tag, body}}}}));
  const SigningKey key = key_for(name);
  const Json signature{{"hint", to_hex(key.public_key().substr(28))},
                       {"signature", to_hex(key.sign(hash))}};
  return {{{tag, {{"tx", body}, {"signatures", Json::array({signature})}}}}, hash};
}

// The host's own charge for the guest's instructions: what it adds when they cost twice as much.
std::uint64_t guest_cpu_of(Invocation call, const Outcome& outcome) {
  if (outcome.over_budget()) return 0;
  call.settings.cpu_prices.edit().front().constant *= 2;
  call.declared.instructions = UINT32_MAX;
  return run_on_host(call).cpu - outcome.cpu;
}

// An entry that is not there is null.
void add_change(Json& changes, const Json& before, const Json& after, const Bytes& key) {
  if (!before.is_null()) changes.push_back({{"state", before}});
  if (!after.is_null()) changes.push_back({{before.is_null() ? "created" : "updated", after}});
  if (!before.is_null() && after.is_null())
    changes.push_back({{"removed", xdr::to_json("LedgerKey", key)}});
}

}  // namespace

ChainWriter::ChainWriter(std::uint32_t protocol, Settings settings)
    : sandbox_(genesis(protocol), fitted(std::move(settings), protocol)) {
  state().account(root);
  edit_account(root, std::int64_t{1} << 50, 0);
  ++state().info.sequence;
}

std::string ChainWriter::create_account(const std::string& name) {
  std::string address = address_of(key_for(name));
  const Json creation{{"destination", address}, {"starting_balance", 100'000'000'000}};
  close({{.source = root, .operation = {{"create_account", creation}}, .new_account = name}});
  return address;
}

Bytes ChainWriter::upload(ByteView wasm) {
  close({draft_of(upload_function(wasm), root)});
  return sha256(wasm);
}

std::string ChainWriter::deploy(ByteView wasm_hash, const Json& arguments) {
  const Json preimage{
      {"address", {{"address", state().account(root)}, {"salt", to_hex(wasm_hash)}}}};
  const Json creation{{"contract_id_preimage", preimage},
                      {"executable", {{"wasm", to_hex(wasm_hash)}}},
                      {"constructor_args", arguments}};
  close({draft_of(xdr::from_json("HostFunction", {{"create_contract_v2", creation}}), root)});
  return xdr::address_in(last_value_);
}

std::string ChainWriter::deploy_native_asset() {
  const Json creation{{"contract_id_preimage", {{"asset", "native"}}},
                      {"executable", "stellar_asset"}};
  close({draft_of(xdr::from_json("HostFunction", {{"create_contract", creation}}), root)});
  return xdr::address_in(last_value_);
}

void ChainWriter::vote_on_settings() {
  const Json set = whole_settings(sandbox_.settings());
  Json changes = Json::array();
  for (const Json& setting : set["updated_entry"]) {
    changes.push_back({{"updated",
                        {{"last_modified_ledger_seq", state().info.sequence},
                         {"data", {{"config_setting", setting}}},
                         {"ext", "v0"}}}});
  }
  const Json key{{"contract_id", sandbox_.asset_address({xdr::AssetType::native})},
                 {"content_hash", to_hex(sha256(xdr_bytes("ConfigUpgradeSet", set)))}};
  finish_ledger(transaction_set(previous_hash_, Json::array(), Json::array()), Json::array(),
                Json::array({{{"upgrade", {{"config", key}}}, {"changes", changes}}}));
}

Draft ChainWriter::draft(const std::string& contract, const std::string& function,
                         const Json& arguments, const std::string& source) {
  const Json call{{"contract_address", contract}, {"function_name", function}, {"args", arguments}};
  return draft_of(xdr::from_json("HostFunction", {{"invoke_contract", call}}), source);
}

Draft ChainWriter::draft_of(Bytes function, const std::string& source) {
  const Invocation simulated = sandbox_.prepare(function, state().account(source)).invocation;
  Draft draft{.source = source, .function = std::move(function), .auth = simulated.auth};
  for (const LedgerEntry& entry : simulated.footprint)
    (entry.writable ? draft.read_write : draft.read_only).push_back(entry.key);
  // A fifth to spare, as wallets add.
  draft.instructions = static_cast<std::uint32_t>(run_on_host(simulated).cpu * 6 / 5);
  return draft;
}

ChainWriter::Sent ChainWriter::send(const Draft& draft) {
  Sent sent{draft};
  Json operation = draft.operation;
  if (!draft.function.empty()) {
    operation["invoke_host_function"] = {
        {"host_function", xdr::to_json("HostFunction", draft.function)},
        {"auth", json_list("SorobanAuthorizationEntry", draft.auth)}};
  }
  Json extension = "v0";
  if (draft.is_soroban()) {
    sent.declared = {.instructions = draft.instructions,
                     .disk_read_bytes = 2000,
                     .write_bytes = draft.read_write.empty()
                                        ? 0
                                        : static_cast<std::uint32_t>(2000 + draft.function.size()),
                     .resource_fee = generous_resource_fee};
    const Json resources{{"footprint",
                          {{"read_only", json_list("LedgerKey", draft.read_only)},
                           {"read_write", json_list("LedgerKey", draft.read_write)}}},
                         {"instructions", draft.instructions},
                         {"disk_read_bytes", sent.declared.disk_read_bytes},
                         {"write_bytes", sent.declared.write_bytes}};
    extension = {
        {"v1", {{"ext", "v0"}, {"resources", resources}, {"resource_fee", generous_resource_fee}}}};
  }
  sent.charged = inclusion_fee + sent.declared.resource_fee;
  const std::string source = state().account(draft.source);
  const Json transaction{
      {"source_account", source},
      {"fee", sent.charged},
      {"seq_num", draft.with_bad_sequence ? 0 : ++sequence_numbers_[source]},
      {"cond", "none"},
      {"memo", "none"},
      {"operations", Json::array({{{"source_account", nullptr}, {"body", operation}}})},
      {"ext", extension}};
  std::tie(sent.envelope, sent.inner_hash) = signed_by(draft.source, "tx", transaction);
  sent.hash = sent.inner_hash;
  sent.declared.transaction_bytes =
      static_cast<std::uint32_t>(xdr_bytes("TransactionEnvelope", sent.envelope).size());
  if (draft.in_fee_bump) {
    const Json bump{{"fee_source", source},
                    {"fee", 2 * sent.charged},
                    {"inner_tx", sent.envelope},
                    {"ext", "v0"}};
    std::tie(sent.envelope, sent.hash) = signed_by(draft.source, "tx_fee_bump", bump);
  }
  return sent;
}

void ChainWriter::close(const std::vector<Draft>& transactions) {
  std::vector<Sent> all;
  Json classic = Json::array();
  Json soroban = Json::array();
  for (const Draft& draft : transactions)
    (draft.is_soroban() ? soroban : classic).push_back(all.emplace_back(send(draft)).envelope);
  const Json set = transaction_set(previous_hash_, classic, soroban);
  const Bytes set_hash = sha256(xdr_bytes("GeneralizedTransactionSet", set));

  // Every transaction is charged, and then numbered, before any of them runs.
  for (Sent& sent : all) {
    sent.processing = {{"ext", "v0"},
                       {"fee_processing", edit_account(sent.draft.source, -sent.charged, 0)}};
  }
  for (Sent& sent : all) {
    sent.processing["tx_apply_processing"]["v4"] = {
        {"ext", "v0"},
        {"tx_changes_before",
         sent.draft.with_bad_sequence ? Json::array() : edit_account(sent.draft.source, 0, 1)},
        {"operations", Json::array()},
        {"tx_changes_after", Json::array()},
        {"soroban_meta", nullptr},
        {"events", Json::array()},
        {"diagnostic_events", Json::array()}};
  }
  std::vector<Json> results;
  results.reserve(all.size());
  for (Sent& sent : all)
    results.push_back(apply(sent, sha256(set_hash + big_endian64(results.size()))));

  Json processing = Json::array();
  for (Sent& sent : all) {
    const std::int64_t refund = inclusion_fee + sent.declared.resource_fee - sent.charged;
    sent.processing["post_tx_apply_fee_processing"] =
        refund == 0 ? Json::array() : edit_account(sent.draft.source, refund, 0);
    Json result{
        {"fee_charged", sent.charged}, {"result", results[processing.size()]}, {"ext", "v0"}};
    if (sent.draft.in_fee_bump) {
      const char* tag = result["result"].contains("tx_success") ? "tx_fee_bump_inner_success"
                                                                : "tx_fee_bump_inner_failed";
      result["result"] = {
          {tag, {{"transaction_hash", to_hex(sent.inner_hash)}, {"result", result}}}};
    }
    sent.processing["result"] = {{"transaction_hash", to_hex(sent.hash)}, {"result", result}};
    processing.push_back(sent.processing);
  }
  finish_ledger(set, processing, Json::array());
}

void ChainWriter::skip_to(std::uint32_t sequence) {
  while (state().info.sequence < sequence) close({});
}

// Returns a TransactionResultResult.
Json ChainWriter::apply(Sent& sent, const Bytes& seed) {
  if (sent.draft.with_bad_sequence) return "tx_bad_seq";
  const auto with = [](const char* tag, const std::string& operation, const Json& result) {
    return Json{{tag, Json::array({{{"op_inner", {{operation, result}}}}})}};
  };
  if (!sent.draft.function.empty()) {
    const Json result = invoke(sent, seed);
    if (sent.draft.with_internal_error) return "tx_internal_error";
    return with(result.is_object() ? "tx_success" : "tx_failed", "invoke_host_function", result);
  }
  Json changes = Json::array();
  if (!sent.draft.new_account.empty()) {
    const Bytes key = xdr::account_key(state().account(sent.draft.new_account));
    changes.push_back({{"created", xdr::to_json("LedgerEntry", state().find(key).entry)}});
  }
  sent.processing["tx_apply_processing"]["v4"]["operations"].push_back(
      {{"ext", "v0"}, {"changes", changes}, {"events", Json::array()}});
  return with("tx_success", sent.draft.operation.begin().key(), "success");
}

// Returns an InvokeHostFunctionResult.
Json ChainWriter::invoke(Sent& sent, const Bytes& seed) {
  const Draft& draft = sent.draft;
  Invocation call{.function = draft.function,
                  .source = xdr::from_json("AccountId", state().account(draft.source)),
                  .auth = draft.auth,
                  .ledger = state().info,
                  .settings = sandbox_.settings(),
                  .seed = seed};
  fill_footprint(call, {.read_only = draft.read_only, .read_write = draft.read_write},
                 state().source());
  call.declared = sent.declared;
  const Outcome outcome = run_on_host(call);
  const Fee fee =
      outcome.succeeded() ? fee_for(call, outcome) : Fee{fee_for(call, {}).non_refundable};
  sent.charged = inclusion_fee + fee.non_refundable + fee.refundable;
  calls_.push_back({.ledger = call.ledger.sequence,
                    .transaction = to_hex(sent.hash),
                    .cpu = outcome.cpu,
                    .memory = outcome.memory,
                    .guest_cpu = guest_cpu_of(call, outcome),
                    .host_succeeded = outcome.succeeded()});
  last_value_ = outcome.value;

  Json& meta = sent.processing["tx_apply_processing"]["v4"];
  meta["soroban_meta"] = soroban_meta(outcome, fee);
  meta["diagnostic_events"] = diagnostics_of(call, outcome);
  if (outcome.succeeded()) {
    meta["operations"].push_back({{"ext", "v0"},
                                  {"changes", commit(outcome)},
                                  {"events", json_list("ContractEvent", outcome.events)}});
  }
  return result_of(outcome);
}

// A success rewrites every writable entry that exists, changed or not.
Json ChainWriter::commit(const Outcome& outcome) {
  const std::uint32_t sequence = state().info.sequence;
  Json changes = Json::array();
  Outcome stamped = outcome;
  for (EntryChange& change : stamped.changes) {
    const auto old = state().find(change.key);
    const bool exists = change.writable ? !change.entry.empty() : old.exists();
    if (change.writable) {
      if (exists) change.entry.replace(0, 4, big_endian32(sequence));
      add_change(changes, old.exists() ? xdr::to_json("LedgerEntry", old.entry) : Json(),
                 exists ? xdr::to_json("LedgerEntry", change.entry) : Json(), change.key);
    }
    if (!xdr::has_ttl(change.key)) continue;
    if (old.exists() && exists && change.new_live_until <= old.live_until) continue;
    const Json before = old.exists() ? ttl_entry(change.key, old.live_until) : Json();
    ttl_modified_[change.key] = sequence;
    add_change(changes, before, exists ? ttl_entry(change.key, change.new_live_until) : Json(),
               xdr::ttl_key(change.key));
  }
  state().commit(stamped);
  return changes;
}

Json ChainWriter::edit_account(const std::string& name, std::int64_t credit,
                               std::int64_t sequence_step) {
  const Json before =
      xdr::to_json("LedgerEntry", state().find(xdr::account_key(state().account(name))).entry);
  Json after = before;
  Json& account = after["data"]["account"];
  account["balance"] = to_signed(account["balance"]) + credit;
  account["seq_num"] = to_signed(account["seq_num"]) + sequence_step;
  after["last_modified_ledger_seq"] = state().info.sequence;
  state().put_entry(xdr::from_json("LedgerEntry", after));
  return Json::array({{{"state", before}}, {{"updated", after}}});
}

Json ChainWriter::ttl_entry(const Bytes& key, std::uint32_t live_until) {
  const Json ttl{{"key_hash", to_hex(sha256(key))}, {"live_until_ledger_seq", live_until}};
  return {
      {"last_modified_ledger_seq", ttl_modified_.at(key)}, {"data", {{"ttl", ttl}}}, {"ext", "v0"}};
}

// Returns the keys of the temporary entries that have expired, and of their TTLs.
Json ChainWriter::evict() {
  std::vector<Bytes> keys;
  for (const auto& [key, modified] : ttl_modified_) {
    const auto stored = state().find(key);
    if (!stored.exists() || !xdr::is_temporary(key) || stored.live_until >= state().info.sequence)
      continue;
    state().commit({.changes = {{.key = key, .writable = true}}});
    keys.insert(keys.end(), {key, xdr::ttl_key(key)});
  }
  return json_list("LedgerKey", keys);
}

void ChainWriter::finish_ledger(const Json& transaction_set, const Json& processing,
                                const Json& upgrades) {
  LedgerInfo& ledger = state().info;
  const Json header = ledger_header(
      ledger, previous_hash_, sha256(xdr_bytes("GeneralizedTransactionSet", transaction_set)));
  previous_hash_ = sha256(xdr_bytes("LedgerHeader", header));
  const Json meta{
      {"ext", "v0"},
      {"ledger_header", {{"hash", to_hex(previous_hash_)}, {"header", header}, {"ext", "v0"}}},
      {"tx_set", transaction_set},
      {"tx_processing", processing},
      {"upgrades_processing", upgrades},
      {"scp_info", Json::array()},
      {"total_byte_size_of_live_soroban_state", ledger.state_size},
      {"evicted_keys", evict()}};
  const Bytes bytes = xdr_bytes("LedgerCloseMeta", {{"v2", meta}});
  constexpr std::uint32_t last_fragment = 0x8000'0000;
  stream_ += big_endian32(last_fragment | static_cast<std::uint32_t>(bytes.size())) + bytes;
  ++ledger.sequence;
  ledger.close_time += seconds_in_ledger;
}

}  // namespace soroprof::test
