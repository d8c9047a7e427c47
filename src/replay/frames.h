// The frames of contracts, host calls and footprint entries.
#pragma once

#include <map>
#include <string>

#include "host/invocation.h"
#include "host/log_reader.h"
#include "profile/call_tree.h"

namespace soroprof {

// Names for contracts, by address or by the hex hash of their Wasm.
using ContractNames = std::map<std::string, std::string>;

Category category_of(std::string_view host_function, const HostInfo& host);

class FrameMaker {
 public:
  FrameMaker(CallTree& tree, const LogReader& log, const HostInfo& host, const ContractNames& names)
      : tree_(tree), log_(log), host_(host), names_(names) {}

  FrameId contract(const Step& push);
  // `caller` is the frame of the contract, or of the phase, that the call is made in.
  FrameId host_call(const Step& call, FrameId caller);
  FrameId entry(const FootprintEntry& entry);

 private:
  [[nodiscard]] std::string name_of(const std::string& contract, ByteView wasm_hash = {}) const;
  [[nodiscard]] std::string key_of(const Step& call, ByteView value) const;

  CallTree& tree_;
  const LogReader& log_;
  const HostInfo& host_;
  const ContractNames& names_;
  // Making a frame formats text, and a call can ask for the same one 100,000 times.
  std::map<std::tuple<ByteView, std::string_view, ByteView>, FrameId> contracts_;
  std::map<std::tuple<std::uint32_t, FrameId, ByteView, Word>, FrameId> host_calls_;
};

}  // namespace soroprof
