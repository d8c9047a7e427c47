#include "ledger/rpc/fake_rpc.h"

namespace soroprof::test {

FakeRpc::FakeRpc(const Stream& stream, Json options) {
  options["file"] = stream.file;
  options["settings"] = stream.settings;
  options["passphrase"] = stream.passphrase;
  url_ = string_of(ask_node("open", options));
}

FakeRpc::~FakeRpc() {
  try {
    ask_node("close", url_);
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
}

void FakeRpc::change(const Json& options) const {
  ask_node("change", Json::array({url_, options}));
}

Json FakeRpc::requests() const { return ask_node("requests", url_); }

Json FakeRpc::call(const std::string& method, const Json& params) const {
  return ask_node("call", Json::array({url_, method, params}));
}

Json FakeRpc::envelope_of(const std::string& hash) const {
  const Json reply = call("getTransaction", {{"hash", hash}});
  return decode_xdr("TransactionEnvelope", string_of(reply["result"]["envelopeXdr"]));
}

}  // namespace soroprof::test
