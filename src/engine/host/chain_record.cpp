#include "engine/host/chain_record.h"

#include "base/crypto.h"
#include "engine/host/xdr.h"

namespace soroprof {

Bytes hash_of_writes(const std::map<Bytes, Bytes>& entries) {
  Bytes all;
  for (const auto& [key, entry] : entries) all += xdr::value_of(entry);
  return sha256(all);
}

}  // namespace soroprof
