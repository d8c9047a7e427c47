#include "replay/frames.h"

#include "base/text.h"
#include "host/describe.h"
#include "host/xdr.h"

namespace soroprof {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool takes_data_key(std::string_view function) { return contains(function, "_contract_data"); }

bool extends_contract(std::string_view function) {
  return function.starts_with("extend_") && !takes_data_key(function);
}

Word storage_argument(const Step& call, std::string_view function) {
  return call.arguments.at(function == "put_contract_data" ? 2 : 1);
}

}  // namespace

Category category_of(std::string_view host_function, const HostInfo& host) {
  // The host's helpers for its own use are in no group, and all work on objects.
  const HostFunction* function = host.named(host_function);
  const std::string_view group = function != nullptr ? function->group : std::string_view();
  if (host_function == "contract_event" || host_function.starts_with("log_")) {
    return Category::events;
  }
  if (contains(host_function, "auth")) return Category::auth;
  if (group == "call" ||
      (host_function.starts_with("create_") && contains(host_function, "contract"))) {
    return Category::calls;
  }
  if (group == "ledger") return Category::storage;
  if (group == "crypto" || group == "prng") return Category::crypto;
  if (group == "context" && host_function != "obj_cmp") return Category::context;
  return Category::objects;
}

FrameId FrameMaker::contract(const Step& push) {
  const auto [place, added] =
      contracts_.try_emplace({push.contract, push.function, push.wasm_hash});
  if (added) {
    const std::string address = push.contract.empty() ? "unknown" : xdr::address_in(push.contract);
    place->second =
        tree_.intern({.name = name_of(address, push.wasm_hash) + "::" + printable(push.function),
                      .kind = FrameKind::contract,
                      .category = Category::guest,
                      .contract = address,
                      .wasm = to_hex(push.wasm_hash)});
  }
  return place->second;
}

FrameId FrameMaker::host_call(const Step& call, FrameId caller) {
  const std::string_view function = log_.function_name(call.number);
  const bool has_key = takes_data_key(function);
  const bool has_value = has_key || function.starts_with("extend_contract_");
  const ByteView value = has_value ? log_.value(call.arguments.at(0)) : ByteView();
  const auto [place, added] = host_calls_.try_emplace(
      {call.number, caller, value, has_key ? storage_argument(call, function) : 0});
  if (added) {
    place->second = tree_.intern({.name = std::string(function),
                                  .kind = FrameKind::host,
                                  .category = category_of(function, host_),
                                  .contract = tree_[caller].contract,
                                  .key = key_of(call, value)});
  }
  return place->second;
}

FrameId FrameMaker::entry(const FootprintEntry& entry) {
  const auto [contract, text] = describe_key(entry.key);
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

std::string FrameMaker::key_of(const Step& call, ByteView value) const {
  const std::string_view function = log_.function_name(call.number);
  if (extends_contract(function)) {
    return value.empty() ? "instance" : "instance of " + describe_value(value);
  }
  if (value.empty()) return "";
  const Word storage = storage_argument(call, function);
  if (storage > static_cast<Word>(Storage::instance)) return describe_value(value);
  return describe_data_key(value, static_cast<Storage>(storage));
}

}  // namespace soroprof
