#include "support/stellar_xdr.h"

#include "base/process.h"
#include "support/data.h"

namespace soroprof::test {

Json ask_node(const char* command, const Json& argument) {
  static Process node({{"node", source_folder() / "tests/ledger/rpc/server/main.js",
                        shared_data() / "formats/stellar-rpc.openrpc.json"}});
  node.send(to_text(Json::array({command, argument})) + "\n");
  const auto line = node.read_line();
  if (!line) throw std::runtime_error("the test server has stopped; has `npm ci` been run?");
  return parse_json(*line);
}

Json decode_xdr(const std::string& type, const std::string& base64) {
  return ask_node("decode", Json::array({type, base64}));
}

std::string encode_xdr(const std::string& type, const Json& value) {
  return string_of(ask_node("encode", Json::array({type, value})));
}

}  // namespace soroprof::test
