// A function that a contract lacks, or arguments that do not fit its spec.
#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// The SDK checks the items of a Vec or a Map only as it uses them, so those are not looked into.
bool fits(const ContractSpec& spec, const Json& type, const Json& value);

bool all_fit(const ContractSpec& spec, const Json& types, const Json& values,
             std::size_t first = 0) {
  if (values.size() != first + types.size()) return false;
  return std::ranges::all_of(types,
                             [&](const Json& type) { return fits(spec, type, values[first++]); });
}

bool fits_struct(const ContractSpec& spec, const Json& fields, const Json& value) {
  if (!fields.empty() && field(fields[0], "name") == "0")
    return value.contains("vec") && all_fit(spec, mapped(fields, type_field), value["vec"]);
  if (!value.contains("map")) return false;
  return std::ranges::all_of(fields, [&](const Json& each) {
    const Json& pairs = value["map"];
    const auto pair = std::find_if(pairs.begin(), pairs.end(), [&](const Json& it) {
      return optional_field(field(it, "key"), "symbol") == field(each, "name");
    });
    return fits(spec, type_field(each), pair == pairs.end() ? Json("void") : field(*pair, "val"));
  });
}

bool fits_definition(const ContractSpec& spec, const Json& definition, const Json& value) {
  const Json& body = definition.front();
  if (definition.contains("udt_struct_v0")) return fits_struct(spec, field(body, "fields"), value);
  const Json& items = optional_field(value, "vec");
  return std::ranges::any_of(field(body, "cases"), [&](const Json& each) {
    if (definition.contains("udt_enum_v0"))
      return optional_field(value, "u32") == field(each, "value");
    if (items.empty() || optional_field(items[0], "symbol") != field(each.front(), "name"))
      return false;
    return all_fit(spec, each.contains("void_v0") ? Json::array() : type_field(each.front()), items,
                   1);
  });
}

bool is_muxed(const Json& value) {
  return value.contains("address") && string_of(value["address"]).starts_with('M');
}

bool fits(const ContractSpec& spec, const Json& type, const Json& value) {
  const std::string kind = kind_of(type);
  if (kind == "val" || spec.is_opaque(type)) return true;
  if (kind == "option") return value == "void" || fits(spec, type.front().front(), value);
  if (kind == "udt")
    return fits_definition(spec, spec.definition(string_of(field(type.front(), "name"))), value);
  if (kind == "tuple")
    return value.contains("vec") ? all_fit(spec, type.front().front(), value["vec"])
                                 : value == "void" && type.front().front().empty();
  if (kind == "bytes_n")
    return value.contains("bytes") &&
           string_of(value["bytes"]).size() == 2 * to_unsigned(field(type.front(), "n"));
  if (kind == "muxed_address") return value.contains("address");
  return kind_of(value) == kind && !is_muxed(value);
}

std::string signature_of(const SpecFunction& function) {
  const auto text = [](const Parameter& each) {
    return printable(each.name) + ": " + type_name(each.type);
  };
  return fmt::format("{}({})", printable(function.name),
                     joined(mapped(function.parameters, text), ", "));
}

}  // namespace

// The host does not say which of its inputs it cannot take, so each part is left out in turn.
std::optional<Cause> unusable_input_cause(const FailedCall& call) {
  if (!call.was_run || call.has_entered_a_contract()) return std::nullopt;
  Invocation changed = call.input.invocation;
  const auto gets_further = [&] { return run_on_host(changed).error != call.error; };
  const std::string remedy =
      "A symbol has up to 32 letters, digits and underscores, a map's keys are in order and "
      "differ, and values nest no deeper than the host allows.";
  changed.auth.clear();
  if (!call.input.invocation.auth.empty() && gets_further())
    return Cause{
        CauseKind::auth,
        fmt::format("The host cannot read its authorisation entries: {}.", call.error.meaning()),
        remedy};
  Json function = xdr::to_json("HostFunction", changed.function);
  if (!function.contains("invoke_contract")) return std::nullopt;
  std::size_t number = 0;
  for (Json& argument : function.front()["args"]) {
    const std::string given = describe_json_value(std::exchange(argument, "void"));
    changed.function = xdr::from_json("HostFunction", function);
    ++number;
    if (gets_further())
      return Cause{CauseKind::argument,
                   fmt::format("The host cannot take argument {}, {}: {}.", number, given,
                               call.error.meaning()),
                   call.error.type == ErrorType::object
                       ? "Only an account's or a contract's address can be an argument. " + remedy
                       : remedy};
  }
  return std::nullopt;
}

std::optional<Cause> argument_cause(const FailedCall& call) {
  const OpenFrame* frame = call.frame();
  if (frame == nullptr || frame->has_acted || call.error.type == ErrorType::contract)
    return std::nullopt;
  Cause cause{.kind = CauseKind::argument, .contract = call.contract()};
  const auto spec = call.spec_of(cause.contract);
  if (!spec) return std::nullopt;
  const std::string contract = call.labels.contract(cause.contract);
  const SpecFunction* function = spec->find(frame->function);
  if (function == nullptr) {
    const bool is_asset = executable_at(call.input.invocation, cause.contract).wasm_hash.empty();
    if (!is_asset && call.error.code != ErrorCode::missing_value) return std::nullopt;
    cause.kind = CauseKind::missing_function;
    cause.message = fmt::format("{} has no function '{}'.", contract, printable(frame->function));
    cause.remedy = fmt::format("Check the address and the name. It has {}.",
                               printable(listed(mapped(spec->functions(), &SpecFunction::name))));
    return cause;
  }
  const std::string name = contract + "::" + printable(function->name);
  cause.remedy = fmt::format("Call it as {}.", signature_of(*function));
  if (frame->arguments.size() != function->parameters.size()) {
    cause.message = fmt::format("{} takes {}, and was given {}.", name,
                                counted(function->parameters.size(), "argument", "arguments"),
                                frame->arguments.size());
    return cause;
  }
  const CallValues values(call.input.invocation);
  const Json arguments = arguments_of(values.steps.origin.value().frames.back(), values.log);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [parameter, type] = function->parameters[i];
    if (fits(*spec, type, arguments[i])) continue;
    cause.argument = printable(parameter);
    cause.message = fmt::format("The argument '{}' of {} is of type {}, and was given the {} {}.",
                                cause.argument, name, type_name(type), kind_of(arguments[i]),
                                describe_json_value(arguments[i]));
    if (type != "address" || !is_muxed(arguments[i])) return cause;
    cause.message = fmt::format("The argument '{}' of {} takes no muxed address, and was given {}.",
                                cause.argument, name, describe_json_value(arguments[i]));
    cause.remedy = "Give the account's own G… address, or have the contract take a MuxedAddress.";
    return cause;
  }
  return std::nullopt;
}

}  // namespace soroprof
