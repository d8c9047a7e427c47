// Random XDR values in the JSON of the stellar-xdr crate, which is the oracle for our own codec.
#pragma once

#include <random>

#include "base/json.h"
#include "stellar/xdr.h"

namespace soroprof::test {

class RandomXdr {
 public:
  explicit RandomXdr(std::uint32_t seed) : random_(seed) {}

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  // Many are at an end of their range, where a mistake in a sign or a carry would show.
  Bytes bytes(std::size_t size) {
    const Bytes usual("\x00\x00\x7f\x80\xff\xff", 6);
    const bool is_usual = below(2) == 0;
    Bytes made(size, usual[below(usual.size())]);
    for (char& byte : made) {
      if (!is_usual || below(8) == 0) byte = static_cast<char>(below(256));
    }
    return made;
  }

  Json hash() { return to_hex(bytes(32)); }
  Json account() { return xdr::to_json("AccountId", big_endian32(0) + bytes(32)); }
  Json contract() { return xdr::to_json("ScAddress", big_endian32(1) + bytes(32)); }
  Json symbol() { return std::string(below(33), static_cast<char>('a' + below(3))); }
  Json number() { return xdr::to_json("ScVal", big_endian32(6) + bytes(8))["i64"]; }

  Json address() {
    const Bytes forms[] = {
        big_endian32(0) + big_endian32(0), big_endian32(1), big_endian32(2) + bytes(8),
        big_endian32(3) + big_endian32(0), big_endian32(4), big_endian32(5) + bytes(8)};
    const Bytes& start = forms[below(std::size(forms))];
    return xdr::to_json("ScAddress", start + bytes(32));
  }

  Json asset() {
    if (below(3) == 0) return "native";
    const bool is_short = below(2) == 0;
    return {{is_short ? "credit_alphanum4" : "credit_alphanum12",
             {{"asset_code", is_short ? "EUR" : "GOLDCOIN"}, {"issuer", account()}}}};
  }

  Json executable() {
    if (below(3) == 0) return "stellar_asset";
    if (below(2) == 0) return {{"wasm", hash()}};
    return {{"external_ref", {{"executable_owner", contract()}, {"tag", symbol()}}}};
  }

  Json list(const auto& make) {
    Json items = Json::array();
    for (std::uint32_t left = below(4); left > 0; --left) items.push_back(make());
    return items;
  }

  Json values(int depth = 0) {
    return list([&] { return value(depth + 1); });
  }

  Json value(int depth = 0) {
    constexpr std::size_t number_widths[] = {4, 4, 8, 8, 8, 8, 16, 16, 32, 32};
    const auto pair = [&] { return Json{{"key", value(depth + 1)}, {"val", value(depth + 1)}}; };
    const auto or_none = [&](const Json& items) { return below(8) == 0 ? Json() : items; };
    const std::uint32_t kind = below(depth > 2 ? 16 : 23);
    if (kind >= 3 && kind <= 12)
      return xdr::to_json("ScVal", big_endian32(kind) + bytes(number_widths[kind - 3]));
    switch (kind) {
      case 0: return {{"bool", below(2) == 0}};
      case 1: return "void";
      case 2: return {{"error", {{"contract", below(100)}}}};
      case 13: return {{"bytes", to_hex(bytes(below(9)))}};
      case 14: return xdr::to_json("ScVal", big_endian32(kind) + big_endian32(8) + bytes(8));
      case 15: return {{"symbol", symbol()}};
      case 16: return {{"vec", or_none(values(depth))}};
      case 17: return {{"map", or_none(list(pair))}};
      case 18: return {{"address", address()}};
      case 19:
        return {{"contract_instance",
                 {{"executable", executable()}, {"storage", or_none(list(pair))}}}};
      case 20: return "ledger_key_contract_instance";
      case 21: return {{"ledger_key_nonce", {{"nonce", number()}}}};
      default: return {{"executable_tag", symbol()}};
    }
  }

  Json origin() {
    if (below(2) == 0) return {{"asset", asset()}};
    return {{"address", {{"address", address()}, {"salt", hash()}}}};
  }

  // The names of the three cases differ between a HostFunction and a SorobanAuthorizedFunction.
  Json function(const char* invoke, const char* create, const char* create_with_arguments) {
    if (below(2) == 0)
      return {
          {invoke,
           {{"contract_address", contract()}, {"function_name", symbol()}, {"args", values()}}}};
    Json creation{{"contract_id_preimage", origin()}, {"executable", executable()}};
    if (below(2) == 0) return {{create, creation}};
    creation["constructor_args"] = values();
    return {{create_with_arguments, creation}};
  }

  Json auth_tree(int depth = 0) {
    return {{"function",
             function("contract_fn", "create_contract_host_fn", "create_contract_v2_host_fn")},
            {"sub_invocations",
             depth > 1 ? Json::array() : list([&] { return auth_tree(depth + 1); })}};
  }

  Json delegates(int depth = 0) {
    if (depth > 1) return Json::array();
    return list([&] {
      return Json{{"address", address()},
                  {"signature", value()},
                  {"nested_delegates", delegates(depth + 1)}};
    });
  }

 private:
  std::mt19937 random_;
};

}  // namespace soroprof::test
