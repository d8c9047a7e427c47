// Remembers what was worked out from some bytes. When it is full it starts afresh.
#pragma once

#include <map>

#include "base/bytes.h"

namespace soroprof {

template <typename Value>
class Memo {
 public:
  // The limit is on the sum of the keys' sizes.
  explicit Memo(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // Valid until the next call. Nothing is kept if `make` throws.
  template <typename Make>
  const Value& get(ByteView key, const Make& make) {
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    Value value = make();
    bytes_ += key.size();
    if (bytes_ > most_bytes_) {
      known_.clear();
      bytes_ = key.size();
    }
    return known_.emplace(key, std::move(value)).first->second;
  }

 private:
  std::map<Bytes, Value, std::less<>> known_;
  std::size_t most_bytes_;
  std::size_t bytes_ = 0;
};

// Enough for the keys and addresses of some hundreds of calls.
inline constexpr std::size_t small_memo_bytes = std::size_t{1} << 18;

}  // namespace soroprof
