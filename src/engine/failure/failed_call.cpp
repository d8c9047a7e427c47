#include "engine/failure/failed_call.h"

#include "base/memo.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"

namespace soroprof {

const OpenFrame* FailedCall::frame() const {
  return steps.origin && !steps.origin->frames.back().contract.empty()
             ? &steps.origin->frames.back()
             : nullptr;
}

bool FailedCall::has_entered_a_contract() const {
  return frame() != nullptr ||
         std::ranges::count(profile.tree.frames(), FrameKind::contract, &Frame::kind) > 0;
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

std::string FailedCall::title(const StorageKey& key) const {
  if (!key.text.empty() || labels.keys.contains(key)) return labels.title(key);
  return describe_key(key) + (key.contract.empty() ? "" : " of " + labels.contract(key.contract));
}

}  // namespace soroprof
