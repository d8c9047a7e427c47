#include "ledger/sandbox/footprint_proof.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/lists.h"
#include "engine/host/failed_steps.h"
#include "engine/host/log_reader.h"
#include "ledger/sandbox/auth_builder.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Each of these touches the key that it is given, whatever it finds there.
constexpr std::array<std::string_view, 6> data_functions = {
    "put_contract_data", "del_contract_data",        "get_contract_data",
    "has_contract_data", "extend_contract_data_ttl", "extend_contract_data_ttl_v2"};

// Gathers what a run certainly read, wrote and asked authorisation for.
class SeenUse {
 public:
  SeenUse(const Invocation& call, const Recording& recording)
      : call_(call),
        log_(recording.log),
        given_(mapped(call.auth, xdr::decode<xdr::AuthEntry>)),
        auth_(call) {
    for (const EntryChange& change : recording.outcome.changes) {
      if (change.writable && change.entry != call.entry_at(change.key)) written_.insert(change.key);
      if (change.new_live_until > change.old_live_until) read_.insert(change.key);
    }
  }

  // Returns false where the recording host might have taken another course. A step that fails here
  // for want of auth passes there, so no step may fail, even if a contract recovers from it.
  bool read_log() {
    for (; log_.current().kind != StepKind::finish; log_.advance()) {
      const Step& step = log_.current();
      const bool ends = step.kind == StepKind::pop || step.kind == StepKind::return_;
      if (ends && !step.ok) return false;
      if (follow(step).starts_with("require_auth") && !demand_auth(step)) return false;
    }
    return true;
  }

  // The keys that the run was not seen to use in the way that they are declared.
  [[nodiscard]] std::vector<Bytes> doubtful_keys() const {
    std::vector<Bytes> keys;
    for (const LedgerEntry& entry : call_.footprint) {
      if (!(entry.writable ? written_ : read_).contains(entry.key)) keys.push_back(entry.key);
    }
    return keys;
  }

  [[nodiscard]] bool covers_auth() const {
    const auto is_same = [](const xdr::AuthEntry& needed, const xdr::AuthEntry& given) {
      return needed.signer == given.signer && needed.root == given.root;
    };
    return std::ranges::equal(auth_.entries(), given_, is_same);
  }

 private:
  [[nodiscard]] Bytes key_in_frame(Value key, xdr::Durability durability) const {
    const Address contract = xdr::decode<Value>(frames_.back().contract).address();
    return xdr::encode(
        xdr::LedgerKey{.owner = contract, .key = std::move(key), .durability = durability});
  }

  [[nodiscard]] Bytes instance_key() const {
    return key_in_frame({ValueKind::instance_key}, xdr::Durability::persistent);
  }

  // Returns the host function that the step calls, if it calls one.
  std::string_view follow(const Step& step) {
    if (step.kind == StepKind::push) enter(step);
    if (step.kind == StepKind::pop) frames_.pop_back();
    if (step.kind != StepKind::call || frames_.empty()) return {};
    const std::string_view function = log_.function_name(step.number);
    if (std::ranges::count(data_functions, function) > 0) use_data(function, step);
    return function;
  }

  void enter(const Step& push) {
    frames_.push_back({pushes_++, push.contract, push.function, push.arguments});
    if (!push.contract.empty()) read_.insert(instance_key());
    if (!push.wasm_hash.empty()) read_.insert(xdr::code_key(push.wasm_hash));
  }

  // The host counts a key as written even if its value stays the same, or there was nothing to
  // delete: see put_opt_helper in its storage.rs, and with_mut_instance_storage in data_helper.rs.
  void use_data(std::string_view function, const Step& step) {
    const bool puts = function == "put_contract_data";
    std::set<Bytes>& keys = puts || function == "del_contract_data" ? written_ : read_;
    const KeyKind kind = kind_of_storage(step.arguments.at(puts ? 2 : 1));
    if (kind == KeyKind::instance_value) {
      keys.insert(instance_key());
      return;
    }
    keys.insert(key_in_frame(
        xdr::decode<Value>(log_.value(step.arguments.at(0))),
        kind == KeyKind::temporary ? xdr::Durability::temporary : xdr::Durability::persistent));
  }

  [[nodiscard]] bool is_running(const Address& contract) const {
    const Bytes value = xdr::encode(Value::of_address(contract));
    return std::ranges::count(frames_, value, &OpenFrame::contract) > 0;
  }

  // A demand that passes with no entry for its address is one that a calling contract has met, and
  // the recording host notes none of those. If one frame asks twice for an address, that host's
  // answer depends on the address's handle: see require_auth_recording in its auth.rs.
  bool demand_auth(const Step& step) {
    if (call_.auth.empty()) return true;
    const Address address = xdr::decode<Value>(log_.value(step.arguments.at(0))).address();
    const bool is_account = address.kind == AddressKind::account;
    if (!is_account && std::ranges::count(given_, address, &xdr::AuthEntry::signer) == 0)
      return true;
    // The log does not say whether its entry met the demand, or the contract did as a caller.
    if (!is_account && is_running(address)) return false;
    if (!demands_.emplace(frames_.back().number, address).second) return false;
    auth_.grant({frames_, demands_.size(), step.arguments}, log_);
    // The host reads an account to check its signature, which the source does not need.
    if (is_account && address.id != call_.source)
      read_.insert(xdr::encode(xdr::LedgerKey{xdr::EntryType::account, address}));
    return true;
  }

  const Invocation& call_;
  LogReader log_;
  std::vector<xdr::AuthEntry> given_;
  std::vector<OpenFrame> frames_;
  std::size_t pushes_ = 0;
  std::set<Bytes> read_;
  std::set<Bytes> written_;
  std::set<std::pair<std::size_t, Address>> demands_;  // Each with the number of its frame.
  AuthBuilder auth_;
};

// Whether a call that succeeds is stopped once that key is read-only, or if it is already, absent.
bool fails_with_less_of(const Bytes& key, Invocation call) {
  const auto entry = std::ranges::find(call.footprint, key, &LedgerEntry::key);
  if (!std::exchange(entry->writable, false)) call.footprint.erase(entry);
  std::ranges::stable_sort(call.footprint, {}, &LedgerEntry::writable);
  return run_on_host(call).error == footprint_error;
}

bool needs_all_it_declares(const Invocation& call, const Recording& recording) try {
  // Each such key takes another run, and more of those would take longer than the recording host.
  constexpr std::size_t most_doubtful_keys = 2;
  SeenUse seen(call, recording);
  if (!seen.read_log() || !seen.covers_auth()) return false;
  const std::vector<Bytes> doubtful = seen.doubtful_keys();
  return doubtful.size() <= most_doubtful_keys &&
         std::ranges::all_of(doubtful,
                             [&](const Bytes& key) { return fails_with_less_of(key, call); });
} catch (const Malformed&) {
  return false;  // The log leaves out a value that is too large, or that has no XDR form.
}

}  // namespace

std::optional<Recording> run_if_all_is_needed(const Invocation& call, Detail least) {
  Recording run = record(call, call.auth.empty() ? least : Detail::values);
  if (!run.outcome.succeeded() || !needs_all_it_declares(call, run)) return std::nullopt;
  return run;
}

}  // namespace soroprof
