// The tests' helper under Node. It has Stellar's own XDR package, which shares no code with ours.
#pragma once

#include <string>

#include "base/json.h"

namespace soroprof::test {

// One of the commands of tests/ledger/rpc/server/main.js.
Json ask_node(const char* command, const Json& argument);

// To and from base64.
Json decode_xdr(const std::string& type, const std::string& base64);
std::string encode_xdr(const std::string& type, const Json& value);

}  // namespace soroprof::test
