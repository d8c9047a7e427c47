#include "engine/failure/failed_call.h"

#include <fmt/core.h>

#include "base/memo.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "stellar/describe.h"

namespace soroprof {

std::optional<Value> CallValues::value(Word word) const {
  const ByteView bytes = log.value(word);
  return bytes.empty() ? std::nullopt : std::optional(xdr::decode<Value>(bytes));
}

FailedCall FailedCall::within(std::vector<HostMessage> inner) const {
  FailedCall call = *this;
  call.error = inner.at(0).error;
  call.messages.fatal = std::move(inner);
  return call;
}

FailedCall FailedCall::caught() const {
  return {input, profile, labels, diagnostics, messages.caught.at(0).error, {messages.caught}};
}

const OpenFrame* FailedCall::frame() const {
  return steps.origin && !steps.origin->frames.back().contract.empty()
             ? &steps.origin->frames.back()
             : nullptr;
}

bool FailedCall::has_entered_a_contract() const {
  return frame() != nullptr ||
         std::ranges::count(profile.tree.frames(), FrameKind::contract, &Frame::kind) > 0;
}

bool FailedCall::has_panicked() const {
  return failure && failure->kind == FailureKind::trap
             ? failure->is_panic()
             : messages.saying("UnreachableCodeReached") != nullptr;
}

const CallValues& FailedCall::values() const {
  if (!known_values) known_values = std::make_shared<CallValues>(input.invocation);
  return *known_values;
}

std::string FailedCall::contract() const {
  if (frame() != nullptr) return xdr::address_in(frame()->contract);
  return messages.fatal.empty() ? "" : messages.fatal.front().contract;
}

std::shared_ptr<const ContractSpec> FailedCall::spec_of(const std::string& contract) const {
  const Invocation& call = input.invocation;
  if (contract.empty() || call.entry_at(xdr::instance_key(contract)).empty()) return nullptr;
  const Executable executable = executable_at(call, contract);
  const ByteView code = call.entry_at(xdr::code_key(executable.wasm_hash));
  if (code.empty() && (executable.follows_tag || !executable.wasm_hash.empty())) return nullptr;
  // In a stream of calls it is mostly the same few contracts that fail.
  thread_local Memo<std::shared_ptr<const ContractSpec>> known(std::size_t{2} << 20);
  return known.get(code, [&]() -> std::shared_ptr<const ContractSpec> {
    try {
      return std::make_shared<ContractSpec>(code.empty() ? "" : xdr::wasm_of(code));
    } catch (const std::runtime_error&) {
      return nullptr;
    }
  });
}

std::string FailedCall::name(const std::string& address) const {
  if (address.empty()) return "A contract";
  const ContractNames& names = is_account_address(address) ? input.account_names : input.names;
  const auto named = names.find(address);
  // The labels tell apart two contracts of one name, but have only those that the call entered.
  const bool is_labelled = &names == &input.names && labels.contracts.contains(address);
  return named == names.end() || is_labelled ? labels.contract(address) : printable(named->second);
}

std::string FailedCall::text(const xdr::Function& function) const {
  if (function.type != xdr::FunctionType::invoke) return "a deployment";
  return fmt::format("{}::{}({})", name(function.contract.text()), escaped_text(function.name),
                     clipped(describe_values(function.arguments), 200));
}

std::string FailedCall::title(const StorageKey& key) const {
  if (!key.text.empty() || labels.keys.contains(key)) return labels.title(key);
  return describe_key(key) + (key.contract.empty() ? "" : " of " + labels.contract(key.contract));
}

}  // namespace soroprof
