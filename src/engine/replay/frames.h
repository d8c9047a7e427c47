// The frames of contracts, host calls and footprint entries.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "engine/host/key_names.h"
#include "engine/host/log_reader.h"
#include "engine/replay/callees.h"
#include "model/call_tree.h"

namespace soroprof {

// Names for contracts, by address or by the hex hash of their Wasm.
using ContractNames = std::map<std::string, std::string>;

class FrameMaker {
 public:
  FrameMaker(CallTree& tree, const LogReader& log, const ContractNames& names, KeyNames keys)
      : tree_(tree), log_(log), names_(names), keys_(std::move(keys)) {}

  FrameId contract(const Step& push, bool stands_in);
  // `caller` is the frame of the contract, or of the phase, that the call is made in.
  FrameId host_call(const Step& call, const Callee& callee, FrameId caller);
  FrameId entry(const FootprintEntry& entry);

 private:
  [[nodiscard]] std::string name_of(const std::string& contract, ByteView wasm_hash = {}) const;
  [[nodiscard]] std::string key_of(const Step& call, const Callee& callee,
                                   const std::string& contract, ByteView value) const;

  CallTree& tree_;
  const LogReader& log_;
  const ContractNames& names_;
  KeyNames keys_;
  // Making a frame formats text, and a call can ask for the same one 100,000 times.
  std::map<std::tuple<ByteView, std::string_view, ByteView>, FrameId> contracts_;
  std::map<std::tuple<std::uint32_t, FrameId, ByteView, Word>, FrameId> host_calls_;
  // For each host function that has no key: its last caller, and its frame there.
  std::vector<std::optional<std::pair<FrameId, FrameId>>> latest_;
};

}  // namespace soroprof
