// Puts new builds in the place of the code that a call ran.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.h"
#include "engine/host/call_input.h"

namespace soroprof {

struct Replacement {
  // An address, a contract's name in the trace, or the start of its Wasm's hash. When it is empty,
  // the call's only Wasm is meant, else that of the contract which the call enters first.
  std::string contract;
  Bytes wasm;
  std::string name;  // What messages call the build.
};

class CodeSwap {
 public:
  // Throws Error if a replacement fits no contract of the call, or the host rejects it.
  CodeSwap(const CallInput& input, const std::vector<Replacement>& replacements);

  // Changes the instances, their tags, the code entries and their keys, and an upload or deployment
  // itself.
  void apply(Invocation& invocation) const;
  // The same for an entry that the footprint lacked.
  [[nodiscard]] LedgerEntry find(const Bytes& key, const FindEntry& otherwise) const;

  // False if each build is the very code that it replaces.
  [[nodiscard]] bool changes_code() const;
  [[nodiscard]] bool replaces(const Bytes& code_key) const;
  // The key that takes the place of this one, which for most is itself.
  [[nodiscard]] Bytes new_key(const Bytes& key) const;
  // "with new.wasm in place of token", for each.
  [[nodiscard]] std::vector<std::string> phrases() const;

 private:
  struct Swap {
    Bytes holder_key;  // The instance or the tag to change. Empty to replace the code wherever it
                       // runs.
    Bytes old_hash;
    Bytes new_hash;
    Bytes code_entry;
    std::string phrase;
  };

  void repoint(const Bytes& key, Shared<Bytes>& entry) const;

  std::vector<Swap> swaps_;
  std::uint32_t fresh_live_until_ = 0;
};

}  // namespace soroprof
