#include "engine/replay/frames.h"

#include "base/text.h"
#include "engine/host/keys.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// `value` is the call's first argument, if that was logged.
StorageKey key_of(const Step& call, const Callee& callee, const std::string& contract,
                  ByteView value) {
  // After a replay is cut short, calls belong to no contract, so their storage keys are unknown.
  if (contract.empty() && (callee.storage || value.empty())) return {};
  if (callee.extends_contract)
    return StorageKey::instance_of(value.empty() ? contract : xdr::address_in(value));
  if (value.empty() || !callee.storage) return {};
  return {kind_of_storage(call.arguments.at(*callee.storage)), contract, Bytes(value)};
}

}  // namespace

FrameId FrameMaker::contract(const Step& push, bool stands_in) {
  const auto [place, added] =
      contracts_.try_emplace({push.contract, push.function, push.wasm_hash});
  if (added) {
    const std::string address = push.contract.empty() ? "unknown" : xdr::address_in(push.contract);
    place->second = tree_.intern({.name = printable(push.function),
                                  .kind = FrameKind::contract,
                                  .category = Category::guest,
                                  .contract = address,
                                  .stands_in = stands_in,
                                  .wasm = to_hex(push.wasm_hash)});
  }
  return place->second;
}

FrameId FrameMaker::find_host_call(const Step& call, const Callee& callee, FrameId caller) {
  const ByteView value = callee.has_logged_value ? log_.value(call.arguments.at(0)) : ByteView();
  const auto [place, added] = host_calls_.try_emplace(
      {call.number, caller, value, callee.storage ? call.arguments.at(*callee.storage) : 0});
  if (added) {
    place->second = tree_.intern({.name = std::string(callee.name),
                                  .kind = FrameKind::host,
                                  .category = callee.category,
                                  .contract = tree_[caller].contract,
                                  .key = key_of(call, callee, tree_[caller].contract, value)});
  }
  if (!callee.has_logged_value) latest_[call.number] = {caller, place->second};
  return place->second;
}

CallKey FrameMaker::contract_key(const Step& push) {
  return combined(combined(combined({}, push.contract), push.function), push.wasm_hash);
}

CallKey FrameMaker::host_call_key(const Step& call, const Callee& callee) const {
  const CallKey key = combined({}, call.number);
  if (!callee.has_logged_value) return key;
  return combined(combined(key, log_.value(call.arguments.at(0))),
                  callee.storage ? call.arguments.at(*callee.storage) : 0);
}

FrameId FrameMaker::entry(const LedgerEntry& entry) {
  StorageKey key = storage_key_of(entry.key);
  Frame frame = Frame::of_phase(Phase::load_entry, key.contract);
  frame.key = std::move(key);
  return tree_.intern(std::move(frame));
}

}  // namespace soroprof
