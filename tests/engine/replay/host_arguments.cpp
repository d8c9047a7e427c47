#include "engine/replay/host_arguments.h"

#include <openssl/evp.h>

#include <memory>

#include "base/crypto.h"
#include "base/json.h"
#include "ledger/sandbox/local_ledger.h"
#include "stellar/xdr.h"
#include "support/wat.h"

namespace soroprof::test {
namespace {

Bytes scalar_value(const char* type, const Json& body) {
  return xdr::from_json("ScVal", {{type, body}});
}
Bytes bytes_value(ByteView bytes) { return scalar_value("bytes", to_hex(bytes)); }
Bytes vec_value(const std::vector<Bytes>& items) {
  return big_endian32(16) + big_endian32(1) + xdr::list_of(items);
}
Bytes zeros(std::size_t count) {
  Bytes bytes(count, '\0');
  return bytes;
}

Bytes shake256(const Bytes& input, std::size_t size) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  Bytes summary = zeros(size);
  EVP_DigestInit(context.get(), EVP_shake256());
  EVP_DigestUpdate(context.get(), input.data(), input.size());
  EVP_DigestFinalXOF(context.get(), writable(summary), size);
  return summary;
}

// A parameter set of FIPS 204. With a key of zeros, a signature whose z and h are zero recovers a
// commitment of zeros, so its challenge can be worked out.
struct MlDsa {
  std::size_t rows, columns, z_bits, w1_bits, omega, challenge_bytes;

  [[nodiscard]] Bytes key() const { return zeros(32 + 320 * rows); }
  [[nodiscard]] Bytes signature(const Bytes& message) const {
    const Bytes representative = shake256(shake256(key(), 64) + zeros(2) + message, 64);
    // A coefficient is packed as its distance below the power of two that bounds it.
    Bytes z = zeros(columns * 32 * z_bits);
    for (std::size_t bit = z_bits - 1; bit < 8 * z.size(); bit += z_bits)
      z[bit / 8] = static_cast<char>(z[bit / 8] | 1 << bit % 8);
    return shake256(representative + zeros(rows * 32 * w1_bits), challenge_bytes) + z +
           zeros(omega + rows);
  }
};

void add_signatures(std::map<std::string, std::vector<Bytes>>& pools, const Bytes& message) {
  const SigningKey signer = key_for("signer");
  pools["k:BytesObject"] = {bytes_value(signer.public_key())};
  pools["s:BytesObject"] = {bytes_value(signer.sign(message))};
  // With a private key and a nonce of 1, ECDSA's r is the generator's x, and s is r plus the
  // summary.
  const Bytes one = zeros(31) + '\1';
  const Bytes x =
      from_hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296").value();
  const Bytes y =
      from_hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5").value();
  const Bytes k1_x =
      from_hex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798").value();
  pools["msg_digest:BytesObject"] = {bytes_value(one)};
  pools["context:BytesObject"] = {bytes_value("")};
  auto& keys = pools["public_key:BytesObject"] = {bytes_value('\4' + x + y)};
  auto& signatures = pools["signature:BytesObject"] = {bytes_value(k1_x + one),
                                                       bytes_value(x + x.substr(0, 31) + '\x97')};
  for (const MlDsa& set :
       {MlDsa{4, 4, 18, 6, 80, 32}, MlDsa{6, 5, 20, 4, 55, 48}, MlDsa{8, 7, 20, 4, 75, 64}}) {
    keys.push_back(bytes_value(set.key()));
    signatures.push_back(bytes_value(set.signature(message)));
  }
}

void add_numbers(std::map<std::string, std::vector<Bytes>>& pools) {
  for (const char* type : {"u64", "i64", "StorageType", "ContractTtlExtension"})
    pools[type] = {u32_value(1)};
  pools["U32Val"] = {u32_value(1), u32_value(0), u32_value(2)};
  const std::pair<const char*, std::uint32_t> by_name[] = {{"keys_pos", keys_position},
                                                           {"slices_pos", keys_position},
                                                           {"lm_pos", text_position},
                                                           {"msg_pos", text_position},
                                                           {"vals_pos", values_position},
                                                           {"len", 2},
                                                           {"end", 2},
                                                           {"threshold", 2'500'000},
                                                           {"extend_to", 3'000'000},
                                                           {"max_extension", 3'000'000},
                                                           {"t", 2},
                                                           {"d", 5},
                                                           {"rounds_f", 2}};
  for (const auto& [name, number] : by_name)
    pools[name + std::string(":U32Val")] = {u32_value(number)};
  // Too large to be held in a word, and so objects.
  const std::tuple<const char*, const char*, const char*> wide[] = {
      {"U64", "u64", "4611686018427387904"},
      {"I64", "i64", "-4611686018427387904"},
      {"U128", "u128", "18446744073709551617"},
      {"I128", "i128", "-18446744073709551617"},
      {"U256", "u256", "18446744073709551617"},
      {"I256", "i256", "-18446744073709551617"},
      {"Timepoint", "timepoint", "4611686018427387904"},
      {"Duration", "duration", "4611686018427387904"}};
  for (const auto& [type, tag, digits] : wide)
    pools[type + std::string("Object")] =
        pools[type + std::string("Val")] = {scalar_value(tag, digits)};
}

}  // namespace

HostArguments::HostArguments(const std::string& self, const std::string& other,
                             const std::string& account, const Bytes& wasm,
                             std::uint32_t protocol) {
  const Bytes message = sha256("a message");
  add_numbers(pools_);
  add_signatures(pools_, message);
  const Bytes large = pools_["U256Val"].front();
  const Bytes pair = vec_value({large, large});
  // The points at infinity of BLS12-381 and of BN254.
  const std::vector<Bytes> points{bytes_value('\x40' + zeros(95)), bytes_value('\x40' + zeros(191)),
                                  bytes_value(zeros(64)), bytes_value(zeros(128))};
  auto& bytes = pools_["BytesObject"] = {bytes_value(message),     bytes_value(u32_value(7)),
                                         bytes_value(zeros(4)),    bytes_value(zeros(48)),
                                         bytes_value(zeros(96)),   bytes_value(wasm),
                                         bytes_value(sha256(wasm))};
  auto& lists = pools_["VecObject"] = {pair, vec_value({}), vec_value({large})};
  for (const Bytes& point : points) {
    bytes.push_back(point);
    lists.push_back(vec_value({point}));
  }
  pools_["mds:VecObject"] = {vec_value({pair, pair})};
  pools_["round_constants:VecObject"] = {vec_value({pair, pair, pair})};
  pools_["MapObject"] = {scalar_value(
      "map", Json::array({{{"key", {{"symbol", "a"}}}, {"val", xdr::to_json("ScVal", large)}},
                          {{"key", {{"symbol", "b"}}}, {"val", {{"u32", 9}}}}}))};
  pools_["StringObject"] = {scalar_value("string", "some text")};
  pools_["SymbolObject"] = {scalar_value("symbol", "a_long_symbol")};
  for (const char* symbol : {"a", "f", "BN254"})
    pools_["Symbol"].push_back(scalar_value("symbol", symbol));
  for (const std::string& address : {other, self, account})
    pools_["AddressObject"].push_back(scalar_value("address", address));
  const Bytes muxed = big_endian32(18) + big_endian32(2) + big_endian64(5) + message;
  pools_["MuxedAddressObject"] = {muxed};
  pools_["Val"] = {scalar_value("symbol", "a"), scalar_value("string", account), muxed};
  pools_["Error"] = {scalar_value("error", {{"contract", 7}})};
  if (protocol >= 28) pools_["ExecutableTagObject"] = {scalar_value("executable_tag", "v1")};
}

const std::vector<Bytes>& HostArguments::candidates(const HostParameter& parameter) const {
  static const std::vector<Bytes> none;
  for (const std::string& key : {parameter.name + ":" + parameter.type, parameter.type}) {
    if (pools_.contains(key)) return pools_.at(key);
  }
  return none;
}

}  // namespace soroprof::test
