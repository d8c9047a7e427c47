#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/obj_mac.h>
#include <openssl/param_build.h>

#include <memory>

#include "base/crypto.h"
#include "base/error.h"

namespace soroprof {
namespace {

constexpr int scalar_size = 32;

void require_p256(bool succeeded) {
  if (!succeeded)
    throw SystemError("OpenSSL cannot sign with secp256r1", "Check its configuration.");
}

template <typename Object>
auto owning(Object* object, void (*free)(Object*)) {
  require_p256(object != nullptr);
  return std::unique_ptr<Object, void (*)(Object*)>(object, free);
}

auto p256_curve() {
  return owning(EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
}

auto scalar_from(ByteView bytes) {
  return owning(BN_bin2bn(raw(bytes), static_cast<int>(bytes.size()), nullptr), BN_free);
}

Bytes bytes_of_scalar(const BIGNUM* number) {
  Bytes bytes(scalar_size, '\0');
  require_p256(BN_bn2binpad(number, writable(bytes), scalar_size) == scalar_size);
  return bytes;
}

auto p256_private_key(ByteView secret) {
  const auto scalar = scalar_from(secret);
  const auto builder = owning(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  require_p256(OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME,
                                               SN_X9_62_prime256v1, 0) == 1 &&
               OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_PRIV_KEY, scalar.get()) == 1);
  const auto parameters = owning(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const auto context =
      owning(EVP_PKEY_CTX_new_from_name(nullptr, "EC", nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  require_p256(EVP_PKEY_fromdata_init(context.get()) == 1 &&
               EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, parameters.get()) == 1);
  return owning(key, EVP_PKEY_free);
}

}  // namespace

P256Key::P256Key(ByteView seed) : public_key_(1 + 2 * scalar_size, '\0'), secret_(seed) {
  // With its top bit clear it is below the curve's order.
  secret_[0] = static_cast<char>(secret_[0] & 0x7f);
  const auto curve = p256_curve();
  const auto point = owning(EC_POINT_new(curve.get()), EC_POINT_free);
  require_p256(EC_POINT_mul(curve.get(), point.get(), scalar_from(secret_).get(), nullptr, nullptr,
                            nullptr) == 1 &&
               EC_POINT_point2oct(curve.get(), point.get(), POINT_CONVERSION_UNCOMPRESSED,
                                  writable(public_key_), public_key_.size(), nullptr) > 0);
}

Bytes P256Key::sign_digest(ByteView digest) const {
  const auto key = p256_private_key(secret_);
  const auto context = owning(EVP_PKEY_CTX_new(key.get(), nullptr), EVP_PKEY_CTX_free);
  Bytes der(static_cast<std::size_t>(EVP_PKEY_get_size(key.get())), '\0');
  std::size_t size = der.size();
  require_p256(EVP_PKEY_sign_init(context.get()) == 1 &&
               EVP_PKEY_sign(context.get(), writable(der), &size, raw(digest), digest.size()) == 1);
  const std::uint8_t* start = raw(der);
  const auto signature =
      owning(d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(size)), ECDSA_SIG_free);
  const BIGNUM* s = ECDSA_SIG_get0_s(signature.get());
  const auto negated = owning(BN_new(), BN_free);
  require_p256(BN_sub(negated.get(), EC_GROUP_get0_order(p256_curve().get()), s) == 1);
  return bytes_of_scalar(ECDSA_SIG_get0_r(signature.get())) +
         bytes_of_scalar(BN_cmp(s, negated.get()) < 0 ? s : negated.get());
}

}  // namespace soroprof
