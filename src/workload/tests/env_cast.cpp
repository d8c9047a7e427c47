#include "workload/tests/env_cast.h"

#include <algorithm>

#include "base/lists.h"
#include "stellar/standard_keys.h"
#include "workload/tests/attempt.h"

namespace soroprof {
namespace {

class CastFinder {
 public:
  CastFinder(std::vector<const TestCall*> calls, const TestContracts& contracts,
             const std::map<std::string, Bytes>& built, const Settings& settings)
      : contracts_(contracts), built_(built), settings_(settings) {
    cast_.calls = std::move(calls);
    for (const TestCall* call : cast_.calls) {
      for (const TestCall& constructor : call->constructors) {
        if (constructor.ledger.history != call->ledger.history) continue;
        add_natives(constructor);
        constructors_.emplace(constructor.contract, &constructor);
        by_constructors_.insert(constructor.ledger.moment + 1);
      }
      add_natives(*call);
    }
  }

  EnvCast find() && {
    cast_.start = cast_.calls.front()->ledger.info;
    for (const auto& [address, constructor] : constructors_)
      cast_.start.close_time =
          std::min(cast_.start.close_time, constructor->ledger.info.close_time);
    for_each_own_change([&](std::size_t next_call, std::size_t moment, const Bytes& key) {
      look_at(next_call, moment, key);
    });
    gather_state();
    for (const TestCall* call : cast_.calls) {
      for (const Bytes& entry : call->seen.auth)
        cast_.contracts_sign = cast_.contracts_sign || known_.contains(signer_of(entry));
    }
    return std::move(cast_);
  }

 private:
  void add_natives(const TestCall& call) {
    all_.built_from.insert(call.built_from.begin(), call.built_from.end());
    for (const NativeCall& native : call.natives) {
      if (native.is_mock_auth()) {
        mocked_signers_.insert(native.contract);
      } else {
        all_.natives.push_back(native);
      }
    }
  }

  // Visits each change that no top-level call made.
  void for_each_own_change(const auto& visit) const {
    std::size_t moment = 0;
    for (std::size_t index = 0; index < cast_.calls.size(); ++index) {
      const TestLedger& ledger = cast_.calls[index]->ledger;
      for (; moment <= ledger.moment; ++moment) {
        for (const auto& [key, entry] : ledger.history->changes()[moment]) {
          if (!xdr::is_nonce(key)) visit(index, moment, key);
        }
      }
      moment = ledger.moment + 2;
    }
  }

  void look_at(std::size_t next_call, std::size_t moment, const Bytes& key) {
    const TestLedger& ledger = cast_.calls[next_call]->ledger;
    const TestEntry now = ledger.history->find(key, moment);
    if (xdr::is_code(key)) {
      if (now.exists() && !ledger.is_placeholder(xdr::hash_in(key)))
        add_once(cast_.uploads, xdr::wasm_of(now.entry));
      return;
    }
    const std::string owner = xdr::owner_of(key);
    if (owner.empty() || mocked_signers_.contains(owner)) return;
    const TestEntry old = moment == 0 ? TestEntry() : ledger.history->find(key, moment - 1);
    if (is_same_value(old.entry, now.entry)) return;
    if (xdr::is_instance(key) && !old.exists()) add_contract(owner, ledger);
    if (by_constructors_.contains(moment) || !holds_more_than_a_new_one(key, old, now)) return;
    const auto contract = std::ranges::find(cast_.contracts, owner, &EnvContract::address);
    if (contract != cast_.contracts.end() && contract->callee.kind == ContractKind::mock) return;
    // A new key can be there from the start, since the calls before it seldom look for it.
    cast_.first_after_writes = old.exists() ? next_call : cast_.first_after_writes.value_or(0);
  }

  // A deployment makes an asset's instance, or one with no storage.
  static bool holds_more_than_a_new_one(const Bytes& key, const TestEntry& old,
                                        const TestEntry& now) {
    if (!xdr::is_instance(key) || old.exists()) return true;
    return !asset_in(now.entry) && !xdr::decode<xdr::DataEntry>(now.entry).value.entries.empty();
  }

  void add_contract(const std::string& address, const TestLedger& ledger) {
    all_.contract = address;
    all_.ledger = ledger;
    EnvContract contract{address, contracts_.callee_of(all_)};
    const ByteView instance = ledger.entry_at(xdr::instance_key(address));
    if (contract.callee.kind == ContractKind::absent || instance.empty()) return;
    if (contract.callee.kind == ContractKind::asset) {
      contract.asset = asset_in(instance);
      const Value storage = xdr::decode<xdr::DataEntry>(instance).value;
      if (const Value* admin = storage.find(Value::of_vec({Value::of_symbol("Admin")})))
        contract.admin = *admin;
    } else if (contract.callee.kind == ContractKind::built &&
               built_.contains(contract.callee.name)) {
      contract.wasm = built_.at(contract.callee.name);
    } else if (!ledger.is_native(instance)) {
      contract.wasm = xdr::wasm_of(ledger.entry_at(xdr::code_key(xdr::wasm_hash_in(instance))));
    } else {
      contract.callee.kind = ContractKind::mock;
      std::ranges::copy_if(
          all_.natives, std::back_inserter(contract.answers), [&](const NativeCall& native) {
            return native.contract == address && !native.function.starts_with("__");
          });
    }
    if (constructors_.contains(address) && !contract.wasm.empty())
      contract.constructor = constructors_.at(address)->arguments;
    known_.insert(address);
    cast_.contracts.push_back(std::move(contract));
  }

  void gather_state() {
    const std::size_t first = cast_.first_after_writes.value_or(0);
    const auto add = [&](const TestLedger& ledger, const Bytes& key) {
      const bool is_wanted = xdr::is_code(key) ? !ledger.is_placeholder(xdr::hash_in(key))
                                               : !mocked_signers_.contains(xdr::owner_of(key));
      LedgerEntry entry = ledger.find(key, TtlsOf::as_on_mainnet, settings_);
      if (is_wanted && entry.exists() && !xdr::is_nonce(key))
        cast_.state.emplace(key, std::move(entry));
    };
    const TestLedger& start = cast_.calls[first]->ledger;
    for (std::size_t moment = 0; moment <= start.moment; ++moment) {
      for (const auto& [key, entry] : start.history->changes()[moment]) add(start, key);
    }
    for_each_own_change([&](std::size_t next_call, std::size_t, const Bytes& key) {
      if (next_call > first) add(cast_.calls[next_call]->ledger, key);
    });
    for (const TestCall* call : std::span(cast_.calls).subspan(first)) {
      for (const auto& [key, entry] : call->ledger.fetched) add(call->ledger, key);
    }
  }

  const TestContracts& contracts_;
  const std::map<std::string, Bytes>& built_;
  const Settings& settings_;
  EnvCast cast_;
  TestCall all_;  // It stands for a call that reached every native contract of the Env.
  std::map<std::string, const TestCall*> constructors_;  // By address.
  std::set<std::size_t> by_constructors_;                // The moments that hold their writes.
  std::set<std::string> mocked_signers_;
  std::set<std::string> known_;
};

}  // namespace

std::vector<EnvCast> casts_of(std::span<const TestCall> calls_of_test,
                              const TestContracts& contracts,
                              const std::map<std::string, Bytes>& built, const Settings& settings) {
  Interner<const EnvHistory*> envs;
  std::vector<std::vector<const TestCall*>> calls;
  for (const TestCall& call : calls_of_test) {
    const std::size_t env = envs(call.ledger.history.get());
    calls.resize(envs.items.size());
    calls[env].push_back(&call);
  }
  return mapped(calls, [&](const std::vector<const TestCall*>& its) {
    return CastFinder(its, contracts, built, settings).find();
  });
}

}  // namespace soroprof
