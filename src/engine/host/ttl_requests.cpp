#include "engine/host/ttl_requests.h"

#include <span>

#include "stellar/describe.h"

namespace soroprof {
namespace {

TtlRequest request_in(const LogReader& log, const Step& call, const std::string& contract) {
  const std::string_view function = log.function_name(call.number);
  std::span<const Word> figures = call.arguments;
  StorageKey key = StorageKey::instance_of(contract);
  if (function.starts_with("extend_contract_data")) {
    key = {kind_of_storage(call.arguments.at(1)), contract, Bytes(log.value(figures[0]))};
    figures = figures.subspan(2);
  } else if (!figures.empty() && is_object(figures[0])) {
    key.contract = xdr::address_in(log.value(figures[0]));
    figures = figures.subspan(1);
  }
  return {key, std::string(function), {figures.begin(), figures.end()}};
}

}  // namespace

std::set<TtlRequest> ttl_requests_in(const Recording& recording) {
  std::set<TtlRequest> requests;
  std::vector<std::string> contracts{""};  // Of each open frame, if it runs Wasm.
  for (LogReader log(recording.log); log.current().kind != StepKind::finish; log.advance()) {
    const Step& step = log.current();
    if (step.kind == StepKind::push)
      contracts.emplace_back(step.frame == "VM" ? step.contract : "");
    if (step.kind == StepKind::pop && contracts.size() > 1) contracts.pop_back();
    if (step.kind != StepKind::call || contracts.back().empty() ||
        !log.function_name(step.number).starts_with("extend_"))
      continue;
    // A call that a contract makes with `try_` may pass anything, and that request has no effect.
    unless_too_deep([&] {
      return requests.insert(request_in(log, step, xdr::address_in(contracts.back())))
          .first->function;
    });
  }
  return requests;
}

}  // namespace soroprof
