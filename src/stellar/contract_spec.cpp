#include "stellar/contract_spec.h"

#include <bridge/xdr.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/bridge.h"
#include "base/json.h"
#include "base/text.h"
#include "engine/wasm/module.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// The asset contract is built into the host, and so has no section to read.
std::vector<SpecFunction> asset_functions() {
  using enum ValueKind;
  const auto holder = [](const char* name) { return Parameter{name, {address}}; };
  const Parameter id = holder("id");
  const Parameter from = holder("from");
  const Parameter spender = holder("spender");
  const Parameter amount{"amount", {i128}};
  return {{"admin", "", {}, {address}},
          {"allowance", "", {from, spender}, {i128}},
          {"approve", "", {from, spender, amount, {"expiration_ledger", {u32}}}, {unit}},
          {"authorized", "", {id}, {boolean}},
          {"balance", "", {id}, {i128}},
          {"burn", "", {from, amount}, {unit}},
          {"burn_from", "", {spender, from, amount}, {unit}},
          {"clawback", "", {from, amount}, {unit}},
          {"decimals", "", {}, {u32}},
          {"mint", "", {holder("to"), amount}, {unit}},
          {"name", "", {}, {string}},
          {"set_admin", "", {holder("new_admin")}, {unit}},
          {"set_authorized", "", {id, {"authorize", {boolean}}}, {unit}},
          {"symbol", "", {}, {string}},
          {"transfer", "", {from, {"to", {muxed_address}}, amount}, {unit}},
          {"transfer_from", "", {spender, from, holder("to"), amount}, {unit}}};
}

TypeDefinition asset_errors() {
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
  TypeDefinition definition{DefinitionKind::errors, "ContractError"};
  std::uint32_t number = 2;
  for (const auto& [name, doc] : errors) definition.cases.push_back({name, doc, number++});
  return definition;
}

std::vector<SpecFunction> exported_functions(const wasm::Module& module) {
  std::vector<SpecFunction> functions;
  for (const wasm::Export& entry : module.exports) {
    if (entry.function == wasm::no_function || entry.name == "_") continue;
    SpecFunction& function =
        functions.emplace_back(SpecFunction{entry.name, "", {}, {ValueKind::val}});
    for (std::size_t i = 0; i < module.type_of(entry.function).parameters.size(); ++i)
      function.parameters.push_back({fmt::format("arg{}", i + 1), {ValueKind::val}});
  }
  return functions;
}

ContractType type_in(const Json& json) {
  ContractType type{kind_named(json.is_string() ? string_of(json) : json.begin().key())};
  if (json.is_string()) return type;
  const Json& body = json.front();
  if (type.is(ValueKind::defined)) {
    type.name = string_of(field(body, "name"));
  } else if (type.is(ValueKind::bytes_n)) {
    type.length = to_unsigned32(field(body, "n"));
  } else {
    type.parts = mapped(type.is(ValueKind::tuple) ? body.front() : body, type_in);
  }
  return type;
}

Parameter parameter_in(const Json& json) {
  return {string_of(field(json, "name")), type_in(field(json, "type"))};
}

SpecFunction function_in(const Json& json) {
  SpecFunction function{string_of(field(json, "name")), string_of(field(json, "doc")),
                        mapped(field(json, "inputs"), parameter_in)};
  for (const ContractType& output : mapped(field(json, "outputs"), type_in))
    function.result = output.is(ValueKind::result) ? output.parts[0] : output;
  return function;
}

// A variant is wrapped in the name of its form, and a number is not.
SpecCase case_in(const Json& json) {
  const Json& body = json.contains("name") ? json : json.front();
  return {string_of(field(body, "name")), string_of(field(body, "doc")),
          body.value("value", std::uint32_t{0}), mapped(optional_field(body, "type"), type_in)};
}

TypeDefinition definition_in(const Json& entry) {
  const Json& body = entry.front();
  TypeDefinition definition{DefinitionKind::structure, string_of(field(body, "name")),
                            mapped(optional_field(body, "fields"), parameter_in),
                            mapped(optional_field(body, "cases"), case_in)};
  if (!definition.fields.empty() && definition.fields[0].name == "0")
    definition.kind = DefinitionKind::tuple;
  if (entry.contains("udt_union_v0")) definition.kind = DefinitionKind::variants;
  if (entry.contains("udt_enum_v0")) definition.kind = DefinitionKind::numbers;
  if (entry.contains("udt_error_enum_v0")) definition.kind = DefinitionKind::errors;
  return definition;
}

// stellar-cli's printer fails on a type that the spec does not define, so this function and the
// next give it `val` in place of each such type.
Json type_json(const ContractSpec& spec, const ContractType& type) {
  if (spec.is_opaque(type)) return "val";
  const Json parts =
      mapped(type.parts, [&](const ContractType& part) { return type_json(spec, part); });
  switch (type.kind) {
    case ValueKind::option: return {{"option", {{"value_type", parts[0]}}}};
    case ValueKind::vec: return {{"vec", {{"element_type", parts[0]}}}};
    case ValueKind::map: return {{"map", {{"key_type", parts[0]}, {"value_type", parts[1]}}}};
    case ValueKind::tuple: return {{"tuple", {{"value_types", parts}}}};
    case ValueKind::bytes_n: return {{"bytes_n", {{"n", type.length}}}};
    case ValueKind::defined: return {{"udt", {{"name", type.name}}}};
    default: return kind_name(type.kind);
  }
}

Json with_known_types(const ContractSpec& spec, Json json) {
  if (json.contains("udt") || json.contains("result")) return type_json(spec, type_in(json));
  if (!json.is_structured()) return json;
  for (Json& inner : json) inner = with_known_types(spec, std::move(inner));
  return json;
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

}  // namespace

ContractSpec::ContractSpec(ByteView wasm) {
  if (wasm.empty()) {
    functions_ = asset_functions();
    definitions_ = {asset_errors()};
    return;
  }
  const wasm::Module module = wasm::decode(Bytes(wasm));
  const Json entries = decoding([&] { return entries_in(module.custom("contractspecv0")); },
                                [](const std::string& reason) {
                                  return Error("the contract's spec cannot be read: " + reason,
                                               "Build it again with soroban-sdk.");
                                });
  Json by_name = Json::object();  // Of two types that have one name, the later counts.
  for (const Json& entry : entries) {
    if (entry.contains("function_v0")) {
      functions_.push_back(function_in(entry.front()));
    } else if (!entry.contains("event_v0")) {
      by_name[string_of(field(entry.front(), "name"))] = entry;
    }
  }
  if (functions_.empty()) functions_ = exported_functions(module);
  definitions_ = mapped(by_name, definition_in);
  definitions_json_ =
      to_text(mapped(by_name, [&](const Json& entry) { return with_known_types(*this, entry); }));
}

bool ContractSpec::is_opaque(const ContractType& type) const {
  if (!type.is(ValueKind::defined)) return type.is(ValueKind::result);
  const TypeDefinition* found = definition(type.name);
  return found == nullptr || found->kind == DefinitionKind::errors;
}

const SpecFunction* ContractSpec::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      functions_, [&](const SpecFunction& function) { return same_name(function.name, name); });
  return found == functions_.end() ? nullptr : &*found;
}

SpecFunction ContractSpec::constructor() const {
  const SpecFunction* declared = find(constructor_name);
  return {"the constructor", "",
          declared != nullptr ? declared->parameters : std::vector<Parameter>()};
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

const TypeDefinition* ContractSpec::definition(std::string_view name) const {
  const auto found = std::ranges::find(definitions_, name, &TypeDefinition::name);
  return found == definitions_.end() ? nullptr : &*found;
}

std::vector<SpecCase> ContractSpec::errors() const {
  std::vector<SpecCase> cases;
  for (const TypeDefinition& each : definitions_) {
    if (each.kind == DefinitionKind::errors) append(cases, each.cases);
  }
  return cases;
}

Json ContractSpec::result_json(const ContractType& type, ByteView value) const {
  if (type.is(ValueKind::val)) return xdr::to_json("ScVal", value);
  try {
    return parse_json(std::string(bridged([&] {
      return bridge::print_result(definitions_json_, to_text(type_json(*this, type)), slice(value));
    })));
  } catch (const Malformed&) {
    return xdr::to_json("ScVal", value);
  }
}

std::uint64_t spec_doc_bytes(ByteView section) {
  try {
    return doc_bytes_in(entries_in(section));
  } catch (const Malformed&) {
    return 0;
  }
}

std::string type_name(const ContractType& type) {
  const std::string parts = joined(mapped(type.parts, type_name), ", ");
  switch (type.kind) {
    case ValueKind::unit:
    case ValueKind::tuple: return "(" + parts + ")";
    case ValueKind::muxed_address: return "MuxedAddress";
    case ValueKind::defined: return printable(type.name);
    case ValueKind::bytes_n: return fmt::format("BytesN<{}>", type.length);
    default: break;
  }
  std::string name = kind_name(type.kind);
  const bool is_primitive = name == "bool" || name[0] == 'i' || name[0] == 'u';
  if (!is_primitive) name[0] = static_cast<char>(std::toupper(name[0]));
  return parts.empty() ? name : name + "<" + parts + ">";
}

std::string parameters_text(const SpecFunction& function) {
  const auto text = [](const Parameter& each) {
    return printable(each.name) + ": " + type_name(each.type);
  };
  return joined(mapped(function.parameters, text), ", ");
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
