#include "stellar/contract_spec.h"

#include <bridge/xdr.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/bridge.h"
#include "base/text.h"
#include "engine/wasm/module.h"

namespace soroprof {
namespace {

// The asset contract is built into the host, and so has no section to read.
std::vector<SpecFunction> asset_functions() {
  const auto address = [](const char* name) { return Parameter{name, "address"}; };
  const Parameter id = address("id");
  const Parameter from = address("from");
  const Parameter spender = address("spender");
  const Parameter amount{"amount", "i128"};
  return {{"admin", "", {}, "address"},
          {"allowance", "", {from, spender}, "i128"},
          {"approve", "", {from, spender, amount, {"expiration_ledger", "u32"}}, "void"},
          {"authorized", "", {id}, "bool"},
          {"balance", "", {id}, "i128"},
          {"burn", "", {from, amount}, "void"},
          {"burn_from", "", {spender, from, amount}, "void"},
          {"clawback", "", {from, amount}, "void"},
          {"decimals", "", {}, "u32"},
          {"mint", "", {address("to"), amount}, "void"},
          {"name", "", {}, "string"},
          {"set_admin", "", {address("new_admin")}, "void"},
          {"set_authorized", "", {id, {"authorize", "bool"}}, "void"},
          {"symbol", "", {}, "string"},
          {"transfer", "", {from, {"to", "muxed_address"}, amount}, "void"},
          {"transfer_from", "", {spender, from, address("to"), amount}, "void"}};
}

Json asset_errors() {
  constexpr std::pair<const char*, const char*> errors[] = {
      {"OperationNotSupportedError", "This asset or this holder does not allow that."},
      {"AlreadyInitializedError", "The asset contract exists already."},
      {"UnauthorizedError", "The address may not do that."},
      {"AuthenticationError", "An account's signatures are not valid."},
      {"AccountMissingError", "The account does not exist."},
      {"AccountIsNotClassic", "The address is a contract's, and an account's is needed."},
      {"NegativeAmountError", "An amount is negative."},
      {"AllowanceError", "The allowance is too small, or its expiry is not valid."},
      {"BalanceError", "A balance is too small, or would pass its limit."},
      {"BalanceDeauthorizedError", "The issuer has not authorised the holder."},
      {"OverflowError", "An amount is too large."},
      {"TrustlineMissingError", "The account has no trustline to the asset."},
      {"InsufficientAccountReserve", "The account has too little XLM for its reserve."},
      {"TooManyAccountSubentries", "The account can have no more trustlines."}};
  Json cases = Json::array();
  for (const auto& [name, doc] : errors)
    cases.push_back({{"name", name}, {"doc", doc}, {"value", cases.size() + 2}});
  return {{"udt_error_enum_v0", {{"cases", std::move(cases)}}}};
}

std::vector<SpecFunction> exported_functions(const wasm::Module& module) {
  std::vector<SpecFunction> functions;
  for (const wasm::Export& entry : module.exports) {
    if (entry.function == wasm::no_function || entry.name == "_") continue;
    SpecFunction& function = functions.emplace_back(SpecFunction{entry.name, "", {}, "val"});
    for (std::size_t i = 0; i < module.type_of(entry.function).parameters.size(); ++i)
      function.parameters.push_back({fmt::format("arg{}", i + 1), "val"});
  }
  return functions;
}

SpecFunction function_of(const Json& entry) {
  SpecFunction function{
      string_of(field(entry, "name")), string_of(field(entry, "doc")), {}, "void"};
  for (const Json& input : field(entry, "inputs"))
    function.parameters.push_back({string_of(field(input, "name")), type_field(input)});
  for (const Json& output : field(entry, "outputs"))
    function.result = kind_of(output) == "result" ? field(output.front(), "ok_type") : output;
  return function;
}

Json entries_in(ByteView section) {
  return parse_json(std::string(bridged([&] { return bridge::spec_to_json(slice(section)); })));
}

// In XDR's JSON a byte that is not plain ASCII is escaped, and in XDR a string is padded to four.
std::uint64_t doc_bytes_in(const Json& json) {
  if (!json.is_structured()) return 0;
  std::uint64_t bytes = 0;
  if (const Json& doc = optional_field(json, "doc"); doc.is_string()) {
    const std::string text = string_of(doc);
    for (std::size_t at = 0; at < text.size(); ++bytes) {
      const std::size_t escape = text.compare(at, 2, "\\x") == 0 ? 4 : 2;
      at += text[at] == '\\' ? escape : 1;
    }
    bytes += -bytes % 4;
  }
  for (const Json& inner : json) bytes += doc_bytes_in(inner);
  return bytes;
}

// stellar-cli reads a value at the top level by looser rules than one inside JSON.
Json inside_tuple(const Json& type) { return {{"tuple", {{"value_types", Json::array({type})}}}}; }

}  // namespace

ContractSpec::ContractSpec(ByteView wasm) {
  if (wasm.empty()) {
    functions_ = asset_functions();
    definitions_["ContractError"] = asset_errors();
    return;
  }
  const wasm::Module module = wasm::decode(Bytes(wasm));
  const Json entries = decoding([&] { return entries_in(module.custom("contractspecv0")); },
                                [](const std::string& reason) {
                                  return Error("the contract's spec cannot be read: " + reason,
                                               "Build it again with soroban-sdk.");
                                });
  for (const Json& entry : entries) {
    if (entry.contains("function_v0")) {
      functions_.push_back(function_of(entry.front()));
    } else if (!entry.contains("event_v0")) {
      definitions_[string_of(field(entry.front(), "name"))] = entry;
    }
  }
  if (functions_.empty()) functions_ = exported_functions(module);
  const Json types =
      mapped(definitions_, [&](const Json& entry) { return with_known_types(entry); });
  types_ = to_text(types);
}

bool ContractSpec::is_opaque(const Json& type) const {
  if (!type.is_object() || type.size() != 1) return false;
  if (!type.contains("udt")) return type.contains("result");
  const Json& entry = definition(string_of(field(type.front(), "name")));
  return entry.is_null() || entry.contains("udt_error_enum_v0");
}

Json ContractSpec::with_known_types(Json json) const {
  if (is_opaque(json)) return "val";
  if (!json.is_structured()) return json;
  for (Json& inner : json) inner = with_known_types(std::move(inner));
  return json;
}

const SpecFunction* ContractSpec::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      functions_, [&](const SpecFunction& function) { return same_name(function.name, name); });
  return found == functions_.end() ? nullptr : &*found;
}

const SpecFunction& ContractSpec::function(const std::string& name) const {
  if (const SpecFunction* found = find(name); found != nullptr && !name.starts_with("__"))
    return *found;
  std::vector<std::string> names;
  for (const SpecFunction& each : functions_) {
    if (!each.name.starts_with("__")) names.push_back(each.name);
  }
  throw Error(
      name.starts_with("__") ? fmt::format("only the host may call '{}'", name)
                             : fmt::format("the contract has no function '{}'", name),
      names.empty() ? "It has none that can be called." : "It has " + listed(names, 60) + ".");
}

const Json& ContractSpec::definition(const std::string& type_name) const {
  return optional_field(definitions_, type_name);
}

std::vector<std::uint32_t> ContractSpec::error_codes(const std::string& name) const {
  std::vector<std::uint32_t> codes;
  for (const Json& entry : definitions_) {
    for (const Json& each : optional_field(optional_field(entry, "udt_error_enum_v0"), "cases")) {
      if (field(each, "name") == name) codes.push_back(to_unsigned32(field(each, "value")));
    }
  }
  return codes;
}

std::vector<SpecError> ContractSpec::errors_numbered(std::uint32_t code) const {
  std::vector<SpecError> errors;
  for (const Json& entry : definitions_) {
    for (const Json& each : optional_field(optional_field(entry, "udt_error_enum_v0"), "cases")) {
      if (field(each, "value") == code)
        errors.push_back({string_of(field(each, "name")), string_of(field(each, "doc"))});
    }
  }
  return errors;
}

Bytes ContractSpec::encode(const Json& type, const Json& value) const {
  constexpr std::size_t tuple_header = 12;
  // Reading the definitions is most of the work, and a plain type does not need them.
  const std::string types = type.is_string() ? "[]" : types_;
  return owned(bridged([&] {
           return bridge::parse_argument(types, to_text(inside_tuple(with_known_types(type))),
                                         to_text(Json::array({value})));
         }))
      .substr(tuple_header);
}

Json ContractSpec::decode(const Json& type, ByteView value) const {
  return parse_json(std::string(bridged([&] {
    return bridge::print_result(types_, to_text(with_known_types(type)), slice(value));
  })));
}

std::uint64_t spec_doc_bytes(ByteView section) {
  try {
    return doc_bytes_in(entries_in(section));
  } catch (const Malformed&) {
    return 0;
  }
}

const Json& type_field(const Json& holder) {
  return field(holder, holder.contains("type") ? "type" : "type_");
}

std::string kind_of(const Json& type) {
  return type.is_string() ? string_of(type) : type.begin().key();
}

std::string type_name(const Json& type) {
  std::string kind = kind_of(type);
  if (kind == "void") return "()";
  if (kind == "muxed_address") return "MuxedAddress";
  if (kind == "udt") return printable(string_of(field(type.front(), "name")));
  if (kind == "bytes_n") return fmt::format("BytesN<{}>", to_unsigned(field(type.front(), "n")));
  if (kind != "bool" && kind[0] != 'i' && kind[0] != 'u')
    kind[0] = static_cast<char>(std::toupper(kind[0]));
  if (type.is_string()) return kind;
  const std::vector<std::string> inner =
      mapped(kind == "Tuple" ? type.front().front() : type.front(), type_name);
  return kind == "Tuple" ? "(" + joined(inner, ", ") + ")" : kind + "<" + joined(inner, ", ") + ">";
}

std::string usage_of(const SpecFunction& function) {
  std::string usage = printable(function.name);
  for (const Parameter& parameter : function.parameters)
    usage += fmt::format(" --{} <{}>", printable(parameter.name), type_name(parameter.type));
  return usage;
}

bool same_name(std::string_view declared, std::string_view typed) {
  return replaced(declared, "-", "_") == replaced(typed, "-", "_");
}

}  // namespace soroprof
