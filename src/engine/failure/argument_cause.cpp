// A function that a contract lacks, or arguments that do not fit its spec.
#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "stellar/describe.h"
#include "stellar/misfit.h"

namespace soroprof {
namespace {

constexpr const char* make_it_flatter = "Give a value that nests less deeply.";

std::optional<Misfit> flaw_in_auth(const std::vector<Bytes>& auth) {
  for (const Bytes& bytes : auth) {
    const auto entry = xdr::decode<xdr::AuthEntry>(bytes);
    if (auto flaw = find_flaw(entry.signature, "signature")) return flaw;
    for (const xdr::Function& function : entry.root.functions()) {
      const std::string name = escaped_text(function.name) + ".args";
      if (auto flaw = find_flaw(Value::of_vec(function.arguments), name)) return flaw;
    }
  }
  return std::nullopt;
}

// `subject` is what the host could not take.
Cause of_unusable(CauseKind kind, const std::string& subject, const std::optional<Misfit>& flaw,
                  HostError error) {
  return {.kind = kind,
          .message = fmt::format("The host cannot take {}: {}.", subject,
                                 flaw ? flaw->path + " " + flaw->problem : error.meaning()),
          .remedy = flaw ? flaw->remedy : make_it_flatter,
          .path = flaw ? flaw->path : ""};
}

std::string parameter_name(const FailedCall& call, const xdr::Function& function,
                           std::size_t index) {
  const auto spec = call.spec_of(function.contract.text());
  const SpecFunction* declared = spec ? spec->find(function.name) : nullptr;
  return declared != nullptr && index < declared->parameters.size()
             ? printable(declared->parameters[index].name)
             : fmt::format("arg{}", index + 1);
}

std::optional<Cause> misfit_cause(const FailedCall& call, const ContractSpec& spec,
                                  const SpecFunction& function, const std::string& name) {
  const OpenFrame& frame = call.values().frame();
  const std::vector<Value> arguments = arguments_of(frame, call.values().log);
  const bool counts_fields = frame.open_calls > 0 && frame.last_call.starts_with("map_unpack");
  // The SDK decodes each argument before the function starts, and the items within only later.
  for (const bool of_items : {false, true}) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto& [parameter, type] = function.parameters[i];
      const auto misfit =
          find_misfit(spec, type, arguments[i], printable(parameter), {of_items, counts_fields});
      if (!misfit) continue;
      return Cause{
          .kind = CauseKind::argument,
          .message = fmt::format("The argument '{}' of {} does not fit its type: {} {}.",
                                 printable(parameter), name, misfit->path, misfit->problem),
          .remedy = misfit->remedy,
          .contract = call.contract(),
          .argument = printable(parameter),
          .path = misfit->path};
    }
    if (!frame.was_decoding()) break;
  }
  return std::nullopt;
}

}  // namespace

// The host does not say which of its inputs it cannot take, so each part is left out in turn.
std::optional<Cause> unusable_input_cause(const FailedCall& call) {
  if (!call.was_run || call.has_entered_a_contract()) return std::nullopt;
  Invocation changed = call.input.invocation;
  const auto gets_further = [&] { return run_on_host(changed).error != call.error; };
  auto function = xdr::decode<xdr::Function>(changed.function);
  const std::vector<Bytes> auth = std::exchange(changed.auth, {});
  if (!auth.empty() && gets_further())
    return of_unusable(CauseKind::auth, "its authorisation entries", flaw_in_auth(auth),
                       call.error);
  for (std::size_t i = 0; i < function.arguments.size(); ++i) {
    const Value given = std::exchange(function.arguments[i], {});
    changed.function = xdr::encode(function);
    const std::string name = parameter_name(call, function, i);
    // Two arguments may have the same flaw, and then neither gets further by itself.
    const std::optional<Misfit> flaw = find_flaw(given, name);
    if (!flaw && !gets_further()) continue;
    Cause cause =
        of_unusable(CauseKind::argument, fmt::format("argument {}", i + 1), flaw, call.error);
    cause.argument = name;
    return cause;
  }
  return std::nullopt;
}

std::optional<Cause> argument_cause(const FailedCall& call) {
  const OpenFrame* frame = call.frame();
  if (frame == nullptr || (frame->has_acted && !frame->was_decoding()) ||
      call.error.type == ErrorType::contract)
    return std::nullopt;
  Cause cause{.kind = CauseKind::argument, .contract = call.contract()};
  const auto spec = call.spec_of(cause.contract);
  if (!spec) return std::nullopt;
  const std::string contract = call.labels.contract(cause.contract);
  const SpecFunction* function = spec->find(frame->function);
  if (function == nullptr) {
    const bool is_asset = executable_at(call.input.invocation, cause.contract).wasm_hash.empty();
    if (frame->has_acted || (!is_asset && call.error.code != ErrorCode::missing_value))
      return std::nullopt;
    cause.kind = CauseKind::missing_function;
    cause.message = fmt::format("{} has no function '{}'.", contract, printable(frame->function));
    cause.remedy = fmt::format("Check the address and the name. It has {}.",
                               printable(listed(mapped(spec->functions(), &SpecFunction::name))));
    return cause;
  }
  const std::string name = contract + "::" + printable(function->name);
  if (frame->arguments.size() == function->parameters.size())
    return misfit_cause(call, *spec, *function, name);
  cause.message = fmt::format("{} takes {}, and was given {}.", name,
                              counted(function->parameters.size(), "argument", "arguments"),
                              frame->arguments.size());
  cause.remedy =
      fmt::format("Call it as {}({}).", printable(function->name), parameters_text(*function));
  return cause;
}

}  // namespace soroprof
