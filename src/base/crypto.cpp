#include "base/crypto.h"

#include <sodium.h>

namespace soroprof {

Bytes sha256(ByteView bytes) {
  Bytes hash(hash_size, '\0');
  crypto_hash_sha256(writable(hash), raw(bytes), bytes.size());
  return hash;
}

SigningKey::SigningKey(ByteView seed)
    : public_key_(crypto_sign_PUBLICKEYBYTES, '\0'), secret_key_(crypto_sign_SECRETKEYBYTES, '\0') {
  crypto_sign_seed_keypair(writable(public_key_), writable(secret_key_), raw(seed));
}

Bytes SigningKey::sign(ByteView message) const {
  Bytes signature(crypto_sign_BYTES, '\0');
  crypto_sign_detached(writable(signature), nullptr, raw(message), message.size(),
                       raw(secret_key_));
  return signature;
}

}  // namespace soroprof
