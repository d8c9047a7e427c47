#include "state/sandbox/sandbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/host/xdr.h"
#include "state/sandbox/auth_builder.h"

namespace soroprof {
namespace {

constexpr const char* deployer_name = "deployer";
// Far more than any real call asks for.
constexpr int max_grants = 64;

Json preimage_for(const std::string& name) {
  return {{"address",
           {{"address", address_of(key_for(deployer_name))}, {"salt", to_hex(sha256(name))}}}};
}

Json values_json(const std::vector<Bytes>& values) {
  return mapped(values, [&](const Bytes& value) { return xdr::to_json("ScVal", value); });
}

bool is_by_source_account(const Bytes& auth_entry) {
  return auth_entry.starts_with(big_endian32(0));
}

}  // namespace

Bytes invoke_function(const std::string& contract, const std::string& function,
                      const std::vector<Bytes>& arguments) {
  return xdr::from_json("HostFunction", {{"invoke_contract",
                                          {{"contract_address", contract},
                                           {"function_name", function},
                                           {"args", values_json(arguments)}}}});
}

Bytes upload_function(ByteView wasm) {
  constexpr std::uint32_t upload = 2;
  return (big_endian32(upload) + big_endian32(static_cast<std::uint32_t>(wasm.size())))
      .append(wasm)
      .append(-wasm.size() % 4, '\0');
}

Sandbox::Sandbox(LedgerInfo ledger, Settings settings, FindEntry fallback)
    : ledger_(std::move(ledger), std::move(fallback)), settings_(std::move(settings)) {
  ledger_.lifetime = static_cast<std::uint32_t>(settings_.min_persistent_ttl);
  ledger_.ttl_assumption = TtlAssumption(settings_);
}

Invocation Sandbox::bare_call(Bytes function, const std::string& source_address) {
  return {.function = std::move(function),
          .source = xdr::from_json("AccountId", source_address),
          .declared = {.instructions = settings_.cpu_limit()},
          .ledger = ledger_.info,
          .settings = settings_,
          .seed = sha256(big_endian64(++calls_))};
}

PreparedCall Sandbox::prepare(Bytes function, const std::string& source_address,
                              MissingCheckAuth missing_check_auth) {
  Invocation invocation = bare_call(std::move(function), source_address);
  const Discovery found = recording_host_.discover(invocation, AuthMode::record, ledger_.source());
  StandIns stand_ins{missing_check_auth};
  bool ran_out = false;
  if (!found.succeeded) {
    AuthBuilder auth(invocation);
    int grants = 0;
    do {
      ran_out = discover_with(auth.entries(), invocation, stand_ins);
    } while (++grants < max_grants && auth.grant_refusal(record(invocation, Detail::values)));
  } else if (std::ranges::all_of(found.auth, is_by_source_account)) {
    invocation.auth = found.auth;
    fill_footprint(invocation, found, ledger_.source());
  } else {
    ran_out = discover_with(found.auth, invocation, stand_ins);
  }
  if (ran_out) drop_unneeded_writes(invocation);
  PreparedCall prepared{std::move(invocation)};
  for (auto& [address, note] : stand_ins.notes) prepared.notes.push_back(std::move(note));
  return prepared;
}

// Checking a signature reads entries of its own, so the footprint is found again with them in
// place.
bool Sandbox::discover_with(const std::vector<Bytes>& unsigned_auth, Invocation& invocation,
                            StandIns& stand_ins) {
  invocation.auth.clear();
  for (const Bytes& entry : unsigned_auth) {
    if (auto signed_entry = sign_auth(entry, ledger_, stand_ins))
      invocation.auth.push_back(std::move(*signed_entry));
  }
  const FindEntry entries = [&](const Bytes& key) {
    const auto stand_in = stand_ins.entries.find(key);
    return stand_in != stand_ins.entries.end() ? stand_in->second : ledger_.find(key);
  };
  const Discovery found = recording_host_.discover(invocation, AuthMode::enforce, entries);
  fill_footprint(invocation, found, entries);
  return found.ran_out;
}

void Sandbox::apply(const Invocation& invocation, const std::string& failure,
                    const std::string& remedy) {
  const Outcome outcome = run_on_host(invocation);
  if (!outcome.succeeded()) throw Error(failure + ": " + explain_failure(outcome), remedy);
  ledger_.commit(outcome);
}

Invocation Sandbox::prepare_upload(ByteView wasm) {
  Invocation invocation = bare_call(upload_function(wasm), ledger_.account(deployer_name));
  invocation.declared.instructions = UINT32_MAX;
  invocation.settings.max_memory = UINT32_MAX;
  fill_footprint(invocation, {.read_write = {xdr::code_key(sha256(wasm))}}, ledger_.source());
  return invocation;
}

Bytes Sandbox::upload(ByteView wasm, const std::string& what) {
  apply(prepare_upload(wasm),
        fmt::format("the host of protocol {} rejects {}", ledger_.info.protocol, what),
        "It takes contracts built with soroban-sdk for wasm32v1-none, as `soroprof build` makes "
        "them. "
        "One from a newer SDK needs a later --protocol-version.");
  return sha256(wasm);
}

Invocation Sandbox::prepare_deployment(const std::string& name, ByteView wasm_hash,
                                       const std::vector<Bytes>& arguments) {
  const Json creation{{"contract_id_preimage", preimage_for(name)},
                      {"executable", {{"wasm", to_hex(wasm_hash)}}},
                      {"constructor_args", values_json(arguments)}};
  const Bytes function = xdr::from_json("HostFunction", {{"create_contract_v2", creation}});
  return prepare(function, ledger_.account(deployer_name)).invocation;
}

std::string Sandbox::deploy(const std::string& name, ByteView wasm_hash,
                            const std::vector<Bytes>& arguments, const std::string& what) {
  apply(prepare_deployment(name, wasm_hash, arguments), "deploying " + what + " failed",
        "Check its constructor's arguments, and that whatever it calls is deployed before it.");
  return address_for(name);
}

std::string Sandbox::deploy_asset(const Json& asset) {
  std::string address = asset_address(asset);
  if (ledger_.find(xdr::instance_key(address)).exists()) return address;
  const Json creation{{"contract_id_preimage", {{"asset", asset}}},
                      {"executable", "stellar_asset"}};
  const Bytes function = xdr::from_json("HostFunction", {{"create_contract", creation}});
  apply(prepare(function, ledger_.account(deployer_name)).invocation, "deploying the asset failed",
        "An asset's code is 1 to 12 letters and digits.");
  return address;
}

void Sandbox::replace_code(const std::string& contract, ByteView wasm_hash) {
  const Executable executable = ledger_.executable_at(contract);
  const bool changes_tag = executable.follows_tag && !executable.wasm_hash.empty();
  LedgerEntry holder =
      ledger_.find(changes_tag ? executable.holder_key : xdr::instance_key(contract));
  holder.entry = xdr::with_wasm_hash(holder.entry, wasm_hash);
  ledger_.put(std::move(holder));
}

std::string Sandbox::address_from(const Json& preimage) const {
  constexpr std::uint32_t contract_address = 1;
  const Json whole{{"network_id", to_hex(ledger_.info.network_id)},
                   {"contract_id_preimage", preimage}};
  const Bytes id = sha256(xdr::from_json("HashIdPreimage", {{"contract_id", whole}}));
  return string_of(xdr::to_json("ScAddress", big_endian32(contract_address) + id));
}

std::string Sandbox::address_for(const std::string& name) const {
  return address_from(preimage_for(name));
}

std::string Sandbox::asset_address(const Json& asset) const {
  return address_from({{"asset", asset}});
}

Bytes Sandbox::wasm_at(const std::string& contract) {
  if (!ledger_.find(xdr::instance_key(contract)).exists()) {
    throw Error("there is no contract at " + contract,
                "Check the address, and that the state or the network holds it.");
  }
  const auto [holder_key, hash, follows_tag] = ledger_.executable_at(contract);
  if (follows_tag && hash.empty()) {
    throw Error(
        fmt::format("{} takes its code from the {}, which is missing", contract,
                    key_label(holder_key)),
        "Give a state that holds that contract's entries too, or a Wasm to run in its place.");
  }
  if (hash.empty()) return {};
  const auto code = ledger_.find(xdr::code_key(hash));
  if (hash == sha256("")) {
    throw Error(
        contract + " was registered natively by a test, so the snapshot has no Wasm for it",
        "Give its build too, to run in its place: soroprof run WASM --state FILE --id ID -- …");
  }
  if (!code.exists()) {
    throw Error(fmt::format("the code of {}, with the hash {}, is missing", contract, to_hex(hash)),
                "Give its Wasm too, or a folder that holds it with --wasm-dir.");
  }
  return xdr::wasm_of(code.entry);
}

}  // namespace soroprof
