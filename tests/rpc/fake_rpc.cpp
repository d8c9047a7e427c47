#include "rpc/fake_rpc.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/process.h"

namespace soroprof::test {
namespace {

Json ask(const char* command, const Json& argument) {
  static Process node({{"node", source_folder() / "tests/rpc/server/main.js",
                        shared_data() / "formats/stellar-rpc.openrpc.json"}});
  node.send(to_text(Json::array({command, argument})) + "\n");
  const auto line = node.read_line();
  if (!line) throw std::runtime_error("the test server has stopped; has `npm ci` been run?");
  return parse_json(*line);
}

}  // namespace

FakeRpc::FakeRpc(const std::string& stream, Json options, int protocol) {
  options["file"] = shared_data() / fmt::format("core/p{}", protocol) / stream;
  options["settings"] = shared_data() / fmt::format("settings/core-p{}.json", protocol);
  options["passphrase"] = core_passphrase;
  url_ = string_of(ask("open", options));
}

FakeRpc::~FakeRpc() {
  try {
    ask("close", url_);
  } catch (const std::exception& failure) {
    ADD_FAILURE() << failure.what();
  }
}

Json FakeRpc::requests() const { return ask("requests", url_); }

Json FakeRpc::call(const std::string& method, const Json& params) const {
  return ask("call", Json::array({url_, method, params}));
}

Json FakeRpc::envelope_of(const std::string& hash) const {
  const Json reply = call("getTransaction", {{"hash", hash}});
  return decode_xdr("TransactionEnvelope", string_of(reply["result"]["envelopeXdr"]));
}

Json decode_xdr(const std::string& type, const std::string& base64) {
  return ask("decode", Json::array({type, base64}));
}

std::string encode_xdr(const std::string& type, const Json& value) {
  return string_of(ask("encode", Json::array({type, value})));
}

ExpectedCall call_in(const std::string& stream, std::uint32_t ledger) {
  static const std::vector<ExpectedCall> calls = expected_calls(27);
  const auto found = std::ranges::find_if(calls, [&](const ExpectedCall& call) {
    return call.stream == stream && call.ledger == ledger;
  });
  return calls.at(static_cast<std::size_t>(found - calls.begin()));
}

Json figures_of(const ExpectedCall& call) { return {{"cpu", call.cpu}, {"memory", call.memory}}; }

}  // namespace soroprof::test
