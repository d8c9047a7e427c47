// A Stellar RPC server on the loopback interface that serves one stream of ledgers. The server
// itself is in server/. With the shared data it checks its replies against the RPC specification.
#pragma once

#include <string>

#include "support/cli.h"
#include "support/data.h"
#include "support/stellar_xdr.h"

namespace soroprof::test {

class FakeRpc {
 public:
  // server/main.js, chain.js and methods.js each say which `options` they take.
  explicit FakeRpc(const Stream& stream, Json options = Json::object());
  FakeRpc(const FakeRpc&) = delete;
  FakeRpc& operator=(const FakeRpc&) = delete;
  ~FakeRpc();

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] Words flags() const { return {"--rpc-url", url_}; }
  // From now on it has these options too. A `file` is another stream.
  void change(const Json& options) const;
  // Those since it was last asked: each with its method, params, headers and time.
  [[nodiscard]] Json requests() const;
  // The whole reply, with no HTTP in between.
  [[nodiscard]] Json call(const std::string& method, const Json& params) const;
  [[nodiscard]] Json envelope_of(const std::string& hash) const;

 private:
  std::string url_;
};

}  // namespace soroprof::test
