#include "base/crypto.h"

#include <openssl/evp.h>
#include <sodium.h>

#include <memory>

#include "base/error.h"

namespace soroprof {

Bytes sha256(ByteView bytes) {
  // OpenSSL uses the processor's SHA instructions, and libsodium does not.
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  thread_local const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                                EVP_MD_CTX_free);
  Bytes hash(hash_size, '\0');
  if (!context || EVP_DigestInit_ex(context.get(), method, nullptr) != 1 ||
      EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()) != 1 ||
      EVP_DigestFinal_ex(context.get(), writable(hash), nullptr) != 1) {
    throw SystemError(
        "OpenSSL cannot compute a SHA-256 hash",
        "Check its configuration, and that OPENSSL_CONF names a good file if it is set.");
  }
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
