#include "ledger/sandbox/auth_builder.h"

#include <algorithm>

#include "base/byte_reader.h"
#include "base/crypto.h"
#include "base/lists.h"
#include "engine/host/auth_stand_in.h"

namespace soroprof {

AuthBuilder::AuthBuilder(const Invocation& invocation)
    : source_{AddressKind::account, invocation.source}, seed_(invocation.seed) {
  // A deployment is authorised by its deployer, with no call to require_auth.
  const auto function = xdr::decode<xdr::Function>(invocation.function);
  const Address& deployer = function.origin.deployer;
  if (function.type == xdr::FunctionType::create_with_arguments && !deployer.empty())
    grants_.push_back({.address = deployer, .function = function});
}

AuthBuilder::AuthBuilder(const Invocation& invocation, const std::vector<Bytes>& recorded)
    : source_{AddressKind::account, invocation.source},
      seed_(invocation.seed),
      recorded_(mapped(recorded, xdr::decode<xdr::AuthEntry>)) {}

void AuthBuilder::grant(const FailedStep& demand, const LogReader& log) {
  Grant added{.address = xdr::decode<Value>(log.value(demand.arguments.at(0))).address(),
              .frame = demand.frames.back().number,
              .call = demand.call,
              .function = refused_function(demand, log)};
  for (std::size_t i = 0; i < grants_.size(); ++i) {
    const bool still_open =
        std::ranges::count(demand.frames, grants_[i].frame, &OpenFrame::number) > 0;
    if (grants_[i].address == added.address && still_open && grants_[i].frame != added.frame)
      added.parent = i;
  }
  grants_.push_back(std::move(added));
}

bool AuthBuilder::grant_refusal(const Recording& recording) {
  LogReader log(recording.log);
  const auto refusal = find_failed_steps(log).refusal;
  if (!refusal || std::ranges::count(grants_, refusal->call, &Grant::call) > 0) return false;
  if (!recorded_.empty() &&
      std::ranges::count(refusal->frames, check_auth_name, &OpenFrame::function) == 0)
    return false;
  try {
    grant(*refusal, log);
  } catch (const Malformed&) {
    return false;  // An argument that has no XDR form cannot be authorised on the network either.
  }
  return true;
}

std::vector<xdr::AuthEntry> AuthBuilder::entries() const {
  std::vector<xdr::AuthEntry> entries = recorded_;
  for (std::size_t i = 0; i < grants_.size(); ++i) {
    if (grants_[i].parent) continue;
    xdr::AuthEntry entry{.root = tree_of(i)};
    if (grants_[i].address != source_) {
      entry.credentials = xdr::Credentials::address;
      entry.signer = grants_[i].address;
      entry.nonce = ByteReader(sha256(seed_ + big_endian64(i))).big_endian32();
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

xdr::AuthTree AuthBuilder::tree_of(std::size_t index) const {
  xdr::AuthTree tree{grants_[index].function};
  for (std::size_t i = index + 1; i < grants_.size(); ++i) {
    if (grants_[i].parent == index) tree.below.push_back(tree_of(i));
  }
  return tree;
}

}  // namespace soroprof
