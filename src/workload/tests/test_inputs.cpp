#include "workload/tests/test_inputs.h"

#include <utility>

#include "base/text.h"
#include "stellar/xdr.h"

namespace soroprof {

Bytes TestInputs::up_to(const TestCall& call) {
  // A baseline keeps this for every call, and it is a third of a large one. Only the first call of
  // a test that differs needs to be seen to differ, so a chance of one in 16 million will do.
  constexpr std::size_t kept_bytes = 3;
  Bytes given;
  for (const TestCall& constructor : call.constructors) {
    given += written_by_test(constructor.ledger);
    // An edit may add a constructor, which is no input unless it has arguments.
    for (const Bytes& argument : constructor.arguments) given += sized(argument);
  }
  for (const std::string& user : std::exchange(users[call.ledger.history.get()], {})) given += user;
  const LedgerInfo& info = call.ledger.info;
  given += written_by_test(call.ledger) + sized(call.contract) + sized(call.function) +
           xdr::list_of(call.arguments) + (call.auth ? xdr::list_of(*call.auth) : "mocked") +
           big_endian32(info.sequence) + big_endian64(info.close_time) + info.network_id;
  for (const NativeCall& native : call.natives) {
    if (contracts_.is_mock(call, native)) given += sized(native.result);
  }
  digest_ = sha256(digest_ + named(std::move(given)));
  return digest_.substr(0, kept_bytes);
}

// A test passes the hash of a build to its factory, and any edit changes that hash.
Bytes TestInputs::named(Bytes bytes) const {
  for (const auto& [hash, name] : wasm_) bytes = replaced(bytes, hash, name);
  return bytes;
}

// What has changed since the end of the Env's last call.
Bytes TestInputs::written_by_test(const TestLedger& ledger) {
  std::size_t& next = next_moments_[ledger.history.get()];
  Bytes written;
  for (; next <= ledger.moment; ++next) {
    for (const auto& [key, stored] : ledger.history->changes()[next]) {
      // Code is known by its hash, and the order of such keys changes with an edit.
      if (xdr::is_nonce(key) || xdr::is_code(key)) continue;
      written += sized(key) + sized(stored.exists() ? xdr::value_of(*stored.entry) : "") +
                 big_endian32(stored.live_until);
    }
  }
  ++next;  // The next moment has what the call itself wrote.
  return written;
}

}  // namespace soroprof
