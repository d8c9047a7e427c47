// What Wasm asked the host to extend, whether or not that had an effect.
#pragma once

#include <set>

#include "engine/host/log_reader.h"
#include "engine/host/recording.h"
#include "model/storage_key.h"

namespace soroprof {

struct TtlRequest {
  StorageKey key;  // For a contract's code too, it is that of its instance.
  std::string function;
  std::vector<Word> figures;  // Its other arguments, such as the threshold.

  auto operator<=>(const TtlRequest&) const = default;
};

// Each is there once. What an asset contract extends is no choice of an author's, and is left out.
std::set<TtlRequest> ttl_requests_in(const Recording& recording);

}  // namespace soroprof
