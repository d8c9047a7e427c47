// Puts some addresses in the place of others, wherever they stand.
#pragma once

#include <map>

#include "stellar/structures.h"

namespace soroprof {

class Renaming {
 public:
  void add(Address old, Address fresh) { addresses_[std::move(old)] = std::move(fresh); }
  [[nodiscard]] bool empty() const { return addresses_.empty(); }
  [[nodiscard]] bool renames(const Address& old) const { return addresses_.contains(old); }

  [[nodiscard]] Address address(const Address& old) const;
  // Each of these takes and gives XDR: an ScVal, a HostFunction, an auth entry, a LedgerKey and a
  // LedgerEntry. The owner of an account or of a trustline is renamed only in its key.
  [[nodiscard]] Bytes value(ByteView encoded) const;
  [[nodiscard]] Bytes function(ByteView encoded) const;
  [[nodiscard]] Bytes auth(ByteView encoded) const;
  [[nodiscard]] Bytes key(ByteView encoded) const;
  [[nodiscard]] Bytes entry(ByteView encoded) const;

 private:
  void apply(Value& whole) const;
  void apply(xdr::Function& function) const;
  void apply(xdr::AuthTree& tree) const;

  std::map<Address, Address> addresses_;
};

}  // namespace soroprof
