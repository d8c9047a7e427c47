// A Stellar RPC server on the loopback interface that serves one of stellar-core's streams. The
// server itself is in server/, and checks each of its replies against the RPC specification.
#pragma once

#include <string>

#include "support/cli.h"
#include "support/data.h"

namespace soroprof::test {

class FakeRpc {
 public:
  // server/main.js, chain.js and methods.js each say which `options` they take.
  explicit FakeRpc(const std::string& stream, Json options = Json::object(), int protocol = 27);
  FakeRpc(const FakeRpc&) = delete;
  FakeRpc& operator=(const FakeRpc&) = delete;
  ~FakeRpc();

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] Words flags() const { return {"--rpc-url", url_}; }
  // Those since it was last asked: each with its method, params, headers and time.
  [[nodiscard]] Json requests() const;
  // The whole reply, with no HTTP in between.
  [[nodiscard]] Json call(const std::string& method, const Json& params) const;
  [[nodiscard]] Json envelope_of(const std::string& hash) const;

 private:
  std::string url_;
};

// By Stellar's own package, to and from base64.
Json decode_xdr(const std::string& type, const std::string& base64);
std::string encode_xdr(const std::string& type, const Json& value);

// The first call in that ledger of a stream of protocol 27.
ExpectedCall call_in(const std::string& stream, std::uint32_t ledger);
Json figures_of(const ExpectedCall& call);

// Streams of protocol 27, by what happens in them.
inline constexpr const char* storage_stream = "058490aa7d8cfae3.xdr";
inline constexpr const char* expiry_stream = "498193fdba08697c.xdr";
inline constexpr const char* auth_stream = "2ea8bcb3f8d6be16.xdr";
inline constexpr const char* add_contract =
    "CAA3QKIP2SNVXUJTB4HKOGF55JTSSMQGED3FZYNHMNSXYV3DRRMAWA3Y";

}  // namespace soroprof::test
