#include "base/crypto.h"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <memory>

#include "base/error.h"
#include "base/memo.h"

namespace soroprof {
namespace {

constexpr std::size_t sha512_size = 64;
constexpr std::size_t ed25519_key_size = 32;
constexpr std::size_t ed25519_signature_size = 64;

using DigestContext = std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)>;
using Key = std::shared_ptr<EVP_PKEY>;

void require_openssl(bool succeeded, const char* what) {
  if (succeeded) return;
  throw SystemError(
      std::string("OpenSSL cannot compute ") + what,
      "Check its configuration, and that OPENSSL_CONF names a good file if it is set.");
}

// Making a key takes as long as signing does, and a scenario uses the same few at every call.
Key ed25519_key(ByteView seed) {
  thread_local Memo<Key> known(small_memo_bytes);
  return known.get(seed, [&] {
    Key key(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, raw(seed), seed.size()),
            EVP_PKEY_free);
    require_openssl(key != nullptr, "an Ed25519 key");
    return key;
  });
}

Bytes hmac(const EVP_MD* hash, ByteView key, ByteView message) {
  Bytes code(static_cast<std::size_t>(EVP_MD_get_size(hash)), '\0');
  require_openssl(HMAC(hash, key.data(), static_cast<int>(key.size()), raw(message), message.size(),
                       writable(code), nullptr) != nullptr,
                  "an HMAC");
  return code;
}

}  // namespace

Bytes sha256(ByteView bytes) {
  static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA256", nullptr);
  thread_local const DigestContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  Bytes hash(hash_size, '\0');
  require_openssl(context && EVP_DigestInit_ex(context.get(), method, nullptr) == 1 &&
                      EVP_DigestUpdate(context.get(), bytes.data(), bytes.size()) == 1 &&
                      EVP_DigestFinal_ex(context.get(), writable(hash), nullptr) == 1,
                  "a SHA-256 hash");
  return hash;
}

Bytes hmac_sha256(ByteView key, ByteView message) { return hmac(EVP_sha256(), key, message); }

Bytes hmac_sha512(ByteView key, ByteView message) { return hmac(EVP_sha512(), key, message); }

Bytes chacha20_stream(ByteView key, std::size_t size) {
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> context(EVP_CIPHER_CTX_new(),
                                                                           EVP_CIPHER_CTX_free);
  const Bytes counter_and_nonce(16, '\0');
  Bytes stream(size, '\0');
  int length = static_cast<int>(size);
  require_openssl(
      context &&
          EVP_EncryptInit_ex(context.get(), EVP_chacha20(), nullptr, raw(key),
                             raw(counter_and_nonce)) == 1 &&
          EVP_EncryptUpdate(context.get(), writable(stream), &length, raw(stream), length) == 1,
      "ChaCha20");
  return stream;
}

Bytes pbkdf2_sha512(ByteView password, ByteView salt, int rounds) {
  Bytes key(sha512_size, '\0');
  require_openssl(PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), raw(salt),
                                    static_cast<int>(salt.size()), rounds, EVP_sha512(),
                                    sha512_size, writable(key)) == 1,
                  "PBKDF2");
  return key;
}

bool same_secret(ByteView one, ByteView other) {
  return CRYPTO_memcmp(sha256(one).data(), sha256(other).data(), hash_size) == 0;
}

bool is_ed25519_signature(ByteView signature, ByteView public_key, ByteView message) {
  const Key key(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, raw(public_key), public_key.size()),
      EVP_PKEY_free);
  const DigestContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return key && context &&
         EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), raw(signature), signature.size(), raw(message),
                          message.size()) == 1;
}

SigningKey::SigningKey(ByteView seed) : public_key_(ed25519_key_size, '\0'), seed_(seed) {
  std::size_t size = public_key_.size();
  require_openssl(
      EVP_PKEY_get_raw_public_key(ed25519_key(seed).get(), writable(public_key_), &size) == 1,
      "a public key");
}

Bytes SigningKey::sign(ByteView message) const {
  const Key key = ed25519_key(seed_);
  const DigestContext context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  Bytes signature(ed25519_signature_size, '\0');
  std::size_t size = signature.size();
  require_openssl(
      context && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
          EVP_DigestSign(context.get(), writable(signature), &size, raw(message), message.size()) ==
              1,
      "a signature");
  return signature;
}

}  // namespace soroprof
