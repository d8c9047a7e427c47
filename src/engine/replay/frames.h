// The frames of contracts, host calls and footprint entries.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "engine/host/ledger_entry.h"
#include "engine/host/log_reader.h"
#include "engine/replay/callees.h"
#include "engine/replay/folding.h"
#include "model/call_tree.h"

namespace soroprof {

class FrameMaker {
 public:
  FrameMaker(CallTree& tree, const LogReader& log) : tree_(tree), log_(log) {}

  FrameId contract(const Step& push, bool stands_in);
  // `caller` is the frame of the contract, or of the phase, that the call is made in.
  FrameId host_call(const Step& call, const Callee& callee, FrameId caller) {
    if (latest_.size() <= call.number) latest_.resize(call.number + 1);
    const auto& latest = latest_[call.number];
    return latest && latest->first == caller ? latest->second
                                             : find_host_call(call, callee, caller);
  }
  FrameId entry(const LedgerEntry& entry);

  // Keys that differ whenever the frames of two calls would. A folded call has a key and no frame.
  [[nodiscard]] static CallKey contract_key(const Step& push);
  [[nodiscard]] CallKey host_call_key(const Step& call, const Callee& callee) const;

 private:
  FrameId find_host_call(const Step& call, const Callee& callee, FrameId caller);

  CallTree& tree_;
  const LogReader& log_;

  // Making a frame copies text, and a call can ask for the same one 100,000 times.
  std::map<std::tuple<ByteView, std::string_view, ByteView>, FrameId> contracts_;
  std::map<std::tuple<std::uint32_t, FrameId, ByteView, Word>, FrameId> host_calls_;
  // A faster cache for the host functions that take no storage key: the frame that last called
  // each, and the frame that it got there.
  std::vector<std::optional<std::pair<FrameId, FrameId>>> latest_;
};

}  // namespace soroprof
