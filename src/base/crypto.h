// Hashes and signatures.
#pragma once

#include "base/bytes.h"

namespace soroprof {

inline constexpr std::size_t hash_size = 32;

Bytes sha256(ByteView bytes);
Bytes hmac_sha256(ByteView key, ByteView message);
Bytes hmac_sha512(ByteView key, ByteView message);
// The first 64 bytes of PBKDF2 with that HMAC.
Bytes pbkdf2_sha512(ByteView password, ByteView salt, int rounds);
// The start of ChaCha20's key stream for a 32-byte key, with a nonce of zeros.
Bytes chacha20_stream(ByteView key, std::size_t size);
// Compares them in a time that reveals nothing about either.
bool same_secret(ByteView one, ByteView other);

bool is_ed25519_signature(ByteView signature, ByteView public_key, ByteView message);

// An Ed25519 key, derived from a 32-byte seed.
class SigningKey {
 public:
  explicit SigningKey(ByteView seed);
  [[nodiscard]] const Bytes& public_key() const { return public_key_; }
  [[nodiscard]] Bytes sign(ByteView message) const;

 private:
  Bytes public_key_;
  Bytes seed_;
};

// A secp256r1 key, as passkeys have. It is derived from a 32-byte seed.
class P256Key {
 public:
  explicit P256Key(ByteView seed);
  // Uncompressed, in 65 bytes.
  [[nodiscard]] const Bytes& public_key() const { return public_key_; }
  // r and then s, with the low s that the host requires.
  [[nodiscard]] Bytes sign_digest(ByteView digest) const;

 private:
  Bytes public_key_;
  Bytes secret_;
};

}  // namespace soroprof
