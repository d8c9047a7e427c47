// Hashes and signatures.
#pragma once

#include "base/bytes.h"

namespace soroprof {

inline constexpr std::size_t hash_size = 32;

Bytes sha256(ByteView bytes);

// An Ed25519 key, derived from a 32-byte seed.
class SigningKey {
 public:
  explicit SigningKey(ByteView seed);
  [[nodiscard]] const Bytes& public_key() const { return public_key_; }
  [[nodiscard]] Bytes sign(ByteView message) const;

 private:
  Bytes public_key_;
  Bytes secret_key_;
};

}  // namespace soroprof
