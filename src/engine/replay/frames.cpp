#include "engine/replay/frames.h"

#include "base/text.h"
#include "engine/host/describe.h"
#include "engine/host/xdr.h"

namespace soroprof {

FrameId FrameMaker::contract(const Step& push, bool stands_in) {
  const auto [place, added] =
      contracts_.try_emplace({push.contract, push.function, push.wasm_hash});
  if (added) {
    const std::string address = push.contract.empty() ? "unknown" : xdr::address_in(push.contract);
    place->second =
        tree_.intern({.name = name_of(address, push.wasm_hash) + "::" + printable(push.function) +
                              (stands_in ? " (stand-in)" : ""),
                      .kind = FrameKind::contract,
                      .category = Category::guest,
                      .contract = address,
                      .wasm = to_hex(push.wasm_hash)});
  }
  return place->second;
}

FrameId FrameMaker::host_call(const Step& call, const Callee& callee, FrameId caller) {
  if (latest_.size() <= call.number) latest_.resize(call.number + 1);
  auto& latest = latest_[call.number];
  if (latest && latest->first == caller) return latest->second;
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
  if (!callee.has_logged_value) latest = {caller, place->second};
  return place->second;
}

FrameId FrameMaker::entry(const FootprintEntry& entry) {
  const auto [contract, text] = keys_.of(entry.key);
  return tree_.intern({.name = contract.empty() ? text : text + " of " + name_of(contract),
                       .category = Category::entries,
                       .contract = contract,
                       .key = text});
}

std::string FrameMaker::name_of(const std::string& contract, ByteView wasm_hash) const {
  for (const std::string& known_by : {contract, to_hex(wasm_hash)}) {
    if (const auto found = names_.find(known_by); found != names_.end()) {
      return printable(found->second);
    }
  }
  return abbreviated(contract);
}

std::string FrameMaker::key_of(const Step& call, const Callee& callee, const std::string& contract,
                               ByteView value) const {
  if (callee.extends_contract) {
    return value.empty() ? "instance" : "instance of " + describe_value(value);
  }
  if (value.empty() || !callee.storage) return "";
  const Word storage = call.arguments.at(*callee.storage);
  if (storage > static_cast<Word>(Storage::instance)) return describe_value(value);
  return keys_.of(contract, value, static_cast<Storage>(storage));
}

}  // namespace soroprof
