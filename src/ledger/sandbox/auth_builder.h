// Builds the auth entries that meet the calls to require_auth in a recording.
//
// A call that fails needs this. The recording host rolls back the auth that it noted along with
// everything else, so on the enforcing host the call would fail early, for want of auth, and hide
// its real failure. Each refusal is granted here, until the call gets to where it fails by itself.
// A wallet needs it too, since the recording host does not run the __check_auth that may ask for
// the authority of others.
#pragma once

#include <optional>
#include <vector>

#include "engine/host/failed_steps.h"
#include "engine/host/recording.h"
#include "stellar/structures.h"

namespace soroprof {

class AuthBuilder {
 public:
  explicit AuthBuilder(const Invocation& invocation);
  // It starts from the entries that the recording host gave, and adds only what checks ask for.
  AuthBuilder(const Invocation& invocation, const std::vector<Bytes>& recorded);

  // Both need a recording with Detail::values. The first takes a call to require_auth, and throws
  // Malformed if the log lacks its arguments. The second returns false if no refusal is new.
  void grant(const FailedStep& demand, const LogReader& log);
  bool grant_refusal(const Recording& recording);
  // Unsigned.
  [[nodiscard]] std::vector<xdr::AuthEntry> entries() const;

 private:
  struct Grant {
    Address address;
    std::size_t frame = 0;  // Frames are numbered as they start.
    std::size_t call = 0;   // And so are calls to require_auth.
    std::optional<std::size_t> parent;
    xdr::Function function;
  };

  [[nodiscard]] xdr::AuthTree tree_of(std::size_t index) const;

  Address source_;
  Bytes seed_;
  std::vector<xdr::AuthEntry> recorded_;
  std::vector<Grant> grants_;
};

}  // namespace soroprof
