// Auth entries for a call that fails.
//
// The recording host rolls back the auth that it noted along with everything else, so on the
// enforcing host such a call would fail early, for want of auth, and hide its real failure. Each
// refusal in a recording is granted here, until the call gets to where it fails by itself.
#pragma once

#include <optional>
#include <vector>

#include "engine/host/recording.h"
#include "stellar/structures.h"

namespace soroprof {

class AuthBuilder {
 public:
  explicit AuthBuilder(const Invocation& invocation);

  // The recording needs Detail::values. Returns false if it has no refusal that is new.
  bool grant_refusal(const Recording& recording);
  // Unsigned.
  [[nodiscard]] std::vector<Bytes> entries() const;

 private:
  struct Grant {
    Address address;
    std::size_t frame = 0;  // Frames are numbered as they start.
    std::size_t call = 0;   // And so are calls to require_auth.
    std::optional<std::size_t> parent;
    xdr::Function function;
  };

  [[nodiscard]] xdr::AuthTree tree_of(std::size_t grant) const;

  Address source_;
  Bytes seed_;
  std::vector<Grant> grants_;
};

}  // namespace soroprof
