#include "ledger/sandbox/auth_builder.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "engine/host/failed_steps.h"
#include "engine/host/log_reader.h"
#include "stellar/xdr.h"

namespace soroprof {

AuthBuilder::AuthBuilder(const Invocation& invocation)
    : source_(string_of(xdr::to_json("AccountId", invocation.source))), seed_(invocation.seed) {
  // A deployment is authorised by its deployer, with no call to require_auth.
  const Json function = xdr::to_json("HostFunction", invocation.function);
  const Json& creation = optional_field(function, "create_contract_v2");
  const Json& deployer =
      optional_field(optional_field(creation, "contract_id_preimage"), "address");
  if (deployer.is_null()) return;
  grants_.push_back({.address = string_of(field(deployer, "address")),
                     .function = {{"create_contract_v2_host_fn", creation}}});
}

bool AuthBuilder::grant_refusal(const Recording& recording) {
  LogReader log(recording.log);
  const auto refusal = find_failed_steps(log).refusal;
  if (!refusal || std::ranges::count(grants_, refusal->call, &Grant::call) > 0) return false;
  Grant grant{.frame = refusal->frames.back().number, .call = refusal->call};
  try {
    grant.address = xdr::address_in(log.value(refusal->arguments.at(0)));
    grant.function = refused_function(*refusal, log);
  } catch (const Malformed&) {
    return false;  // An argument that has no XDR form cannot be authorised on the network either.
  }
  for (std::size_t i = 0; i < grants_.size(); ++i) {
    const bool still_open =
        std::ranges::count(refusal->frames, grants_[i].frame, &OpenFrame::number) > 0;
    if (grants_[i].address == grant.address && still_open && grants_[i].frame != grant.frame)
      grant.parent = i;
  }
  grants_.push_back(std::move(grant));
  return true;
}

std::vector<Bytes> AuthBuilder::entries() const {
  std::vector<Bytes> entries;
  for (std::size_t i = 0; i < grants_.size(); ++i) {
    if (grants_[i].parent) continue;
    const std::uint32_t nonce = ByteReader(sha256(seed_ + big_endian64(i))).big_endian32();
    const Json signed_by{{"address", grants_[i].address},
                         {"nonce", nonce},
                         {"signature_expiration_ledger", 0},
                         {"signature", "void"}};
    const Json credentials =
        grants_[i].address == source_ ? Json("source_account") : Json{{"address", signed_by}};
    entries.push_back(
        xdr::from_json("SorobanAuthorizationEntry",
                       {{"credentials", credentials}, {"root_invocation", tree_of(i)}}));
  }
  return entries;
}

Json AuthBuilder::tree_of(std::size_t grant) const {
  Json below = Json::array();
  for (std::size_t i = grant + 1; i < grants_.size(); ++i) {
    if (grants_[i].parent == grant) below.push_back(tree_of(i));
  }
  return {{"function", grants_[grant].function}, {"sub_invocations", std::move(below)}};
}

}  // namespace soroprof
