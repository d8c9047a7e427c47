// Puts other Wasm in the place of Wasm that a test uploaded.
#pragma once

#include "workload/tests/capture.h"

namespace soroprof {

class Renewals {
 public:
  // It is left out if none of the tests holds Wasm with that hash.
  void add(const std::vector<CapturedTest>& tests, const Bytes& old_hash, ByteView wasm);
  [[nodiscard]] bool empty() const { return by_old_hash_.empty(); }

  // The test as it would be had it uploaded the new Wasm. The hash changes wherever the test put
  // it: in an instance, an argument or a factory's storage.
  [[nodiscard]] CapturedTest applied_to(CapturedTest test) const;

 private:
  struct Renewal {
    Bytes hash;
    Shared<Bytes> code_entry;
  };

  void renew(Bytes& bytes) const;
  [[nodiscard]] EnvHistory::Changes renewed(const EnvHistory::Changes& entries) const;
  [[nodiscard]] std::shared_ptr<const EnvHistory> renewed(const EnvHistory& old) const;
  void renew_values(TestCall& call) const;

  std::map<Bytes, Renewal> by_old_hash_;
};

}  // namespace soroprof
