#include "workload/tests/renewal.h"

#include "base/text.h"
#include "engine/host/recording.h"
#include "stellar/xdr.h"

namespace soroprof {

void Renewals::add(const std::vector<CapturedTest>& tests, const Bytes& old_hash, ByteView wasm) {
  const Bytes hash = sha256(wasm);
  if (hash == old_hash) return;
  const Bytes key = xdr::code_key(old_hash);
  for (const CapturedTest& test : tests) {
    for (const TestCall& call : test.calls) {
      if (call.ledger.after_call().entry_at(key).empty()) continue;
      by_old_hash_[old_hash] = {hash, make_code_entry(call.ledger.replay_protocol(), wasm)};
      return;
    }
  }
}

CapturedTest Renewals::applied_to(CapturedTest test) const {
  std::map<std::shared_ptr<const EnvHistory>, std::shared_ptr<const EnvHistory>> histories;
  const auto renew_call = [&](TestCall& call) {
    auto& history = histories[call.ledger.history];
    if (!history) history = renewed(*call.ledger.history);
    call.ledger.history = history;
    call.ledger.fetched = renewed(call.ledger.fetched);
    renew_values(call);
  };
  for (TestCall& call : test.calls) {
    std::ranges::for_each(call.constructors, renew_call);
    renew_call(call);
  }
  return test;
}

void Renewals::renew(Bytes& bytes) const {
  for (const auto& [old_hash, now] : by_old_hash_) bytes = replaced(bytes, old_hash, now.hash);
}

EnvHistory::Changes Renewals::renewed(const EnvHistory::Changes& entries) const {
  EnvHistory::Changes result;
  for (const auto& [old_key, old_entry] : entries) {
    Bytes key = old_key;
    TestEntry entry = old_entry;
    if (entry.exists() && !xdr::is_code(key)) {
      renew(entry.entry.edit());
    } else if (entry.exists()) {
      const auto found = by_old_hash_.find(Bytes(xdr::hash_in(key)));
      if (found != by_old_hash_.end()) entry.entry = found->second.code_entry;
    }
    renew(key);
    result[key] = std::move(entry);
  }
  return result;
}

std::shared_ptr<const EnvHistory> Renewals::renewed(const EnvHistory& old) const {
  const auto history = std::make_shared<EnvHistory>();
  history->first_sequence = old.first_sequence;
  for (const EnvHistory::Changes& changes : old.changes()) {
    for (const auto& [key, entry] : renewed(changes)) history->set(key, entry);
    history->end_moment();
  }
  return history;
}

void Renewals::renew_values(TestCall& call) const {
  const auto renew_all = [&](std::vector<Bytes>& values) {
    for (Bytes& value : values) renew(value);
  };
  renew(call.result);
  for (auto* values :
       {&call.arguments, &call.seen.read_only, &call.seen.read_write, &call.seen.auth})
    renew_all(*values);
  if (call.auth) renew_all(*call.auth);
  for (NativeCall& native : call.natives) {
    renew(native.result);
    renew_all(native.arguments);
    renew_all(native.written);
  }
}

}  // namespace soroprof
