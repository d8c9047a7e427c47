// The part of Sandbox that uploads code, and deploys and finds contracts.
#include <fmt/format.h>

#include "base/lists.h"
#include "engine/billing/billing.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/profiler/profiler.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr const char* deployer_name = "deployer";

xdr::ContractOrigin origin_for(const std::string& name) {
  return {Address::of_public_key(key_for(deployer_name).public_key()), sha256(name)};
}

Outcome run_to_success(const Invocation& invocation, const std::string& failure,
                       const std::string& remedy) {
  Outcome outcome = run_on_host(invocation);
  if (outcome.succeeded()) return outcome;
  throw Error(failure + ": " + explain_failure(outcome), remedy);
}

// The host's words do not say that a stack overflowed, or which budget ran out.
Error failed_deployment(const Invocation& deployment, const Outcome& outcome,
                        const std::string& what) {
  Error error(
      fmt::format("deploying {} failed: {}", what, explain_failure(outcome)),
      "Check its constructor's arguments, and that whatever it calls is deployed before it.");
  const RawProfile profile = Profiler({.thorough = false}).profile({deployment}).profile;
  const std::optional<Cause>& cause = profile.run.failure_cause;
  const bool overflowed = profile.failure && profile.failure->is_stack_overflow();
  if (!cause || !(overflowed || outcome.over_budget())) return error;
  return {fmt::format("{}. {}", error.what(), cause->message.substr(0, cause->message.size() - 1)),
          overflowed ? cause->remedy : error.remedy};
}

}  // namespace

Bytes upload_function(ByteView wasm) {
  return xdr::encode(xdr::Function{.type = xdr::FunctionType::upload, .wasm = Bytes(wasm)});
}

void Sandbox::commit_within_limits(const Invocation& invocation, const Outcome& outcome,
                                   const std::string& failure, const std::string& remedy) {
  if (const std::string excess = check_local_call(invocation, outcome); !excess.empty())
    throw Error(failure + ": " + excess,
                remedy + " To profile it all the same, raise the limit with --settings.");
  ledger_.commit(outcome);
  if (on_deployment) on_deployment(invocation, outcome);
}

Invocation Sandbox::prepare_upload(ByteView wasm) {
  Invocation invocation = bare_call(upload_function(wasm), ledger_.account(deployer_name));
  invocation.declared.instructions = UINT32_MAX;
  invocation.settings.max_memory = UINT32_MAX;
  fill_footprint(invocation, {.read_write = {xdr::code_key(sha256(wasm))}}, ledger_.source());
  return invocation;
}

Outcome Sandbox::run_upload(const Invocation& upload, const std::string& what) const {
  return run_to_success(
      upload, fmt::format("the host of protocol {} rejects {}", ledger_.info.protocol, what),
      "It takes contracts built with soroban-sdk for wasm32v1-none, as `soroprof build` makes "
      "them. One from a newer SDK needs a later --protocol-version.");
}

Bytes Sandbox::upload(ByteView wasm, const std::string& what) {
  ledger_.commit(run_upload(prepare_upload(wasm), what));
  return sha256(wasm);
}

Bytes Sandbox::upload_within_limits(ByteView wasm, const std::string& what) {
  Invocation upload = prepare_upload(wasm);
  const Outcome outcome = run_upload(upload, what);
  upload.settings = settings_;
  commit_within_limits(upload, outcome, what + " cannot be uploaded",
                       "Make it smaller: `soroprof size` shows where its bytes go.");
  return sha256(wasm);
}

PreparedCall Sandbox::prepare_deployment(const std::string& name, ByteView wasm_hash,
                                         const std::vector<Bytes>& arguments,
                                         MissingCheckAuth missing_check_auth) {
  const Bytes function =
      xdr::encode(xdr::Function{.type = xdr::FunctionType::create_with_arguments,
                                .arguments = mapped(arguments, xdr::decode<Value>),
                                .origin = origin_for(name),
                                .executable = {xdr::ExecutableType::wasm, Bytes(wasm_hash)}});
  return prepare(function, ledger_.account(deployer_name), missing_check_auth);
}

void Sandbox::deploy(const Invocation& deployment, const std::string& what) {
  const Outcome outcome = run_on_host(deployment);
  if (!outcome.succeeded()) throw failed_deployment(deployment, outcome, what);
  commit_within_limits(deployment, outcome, what + " cannot be deployed",
                       "Have its constructor do less, and leave the rest to later calls.");
}

std::string Sandbox::deploy_asset(const xdr::Asset& asset) {
  std::string address = asset_address(asset);
  if (ledger_.find(xdr::instance_key(address)).exists()) return address;
  const Bytes function = xdr::encode(xdr::Function{.type = xdr::FunctionType::create,
                                                   .origin = {.asset = asset},
                                                   .executable = {xdr::ExecutableType::asset}});
  ledger_.commit(run_to_success(prepare(function, ledger_.account(deployer_name)).invocation,
                                "deploying the asset failed",
                                "An asset's code is 1 to 12 letters and digits."));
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

std::string Sandbox::address_for(const std::string& name) const {
  return origin_for(name).address_on(ledger_.info.network_id).text();
}

std::string Sandbox::asset_address(const xdr::Asset& asset) const {
  return xdr::ContractOrigin{.asset = asset}.address_on(ledger_.info.network_id).text();
}

Bytes Sandbox::wasm_at(const std::string& contract) {
  const Bytes hash = wasm_hash_at(contract);
  return hash.empty() ? Bytes() : xdr::wasm_of(ledger_.find(xdr::code_key(hash)).entry);
}

Bytes Sandbox::wasm_hash_at(const std::string& contract) {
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
  return hash;
}

}  // namespace soroprof
