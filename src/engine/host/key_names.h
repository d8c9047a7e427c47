// The names of one call's keys. Costs are matched to keys by name, so no two may read the same.
#pragma once

#include <map>

#include "engine/host/describe.h"
#include "engine/host/invocation.h"

namespace soroprof {

// Keys that differ only in what the text leaves out, such as a number's type or an asset's issuer,
// each get a mark: `persistent 5 #1a2b3c`.
class KeyNames {
 public:
  explicit KeyNames(const Invocation& invocation);

  // A LedgerKey.
  [[nodiscard]] KeyDescription of(ByteView key) const;
  // An ScVal that `contract` uses as a key.
  [[nodiscard]] std::string of(const std::string& contract, ByteView value, Storage storage) const;

 private:
  std::map<Bytes, KeyDescription, std::less<>> marked_;
};

}  // namespace soroprof
