#include "model/routine.h"

#include <algorithm>

#include "base/text.h"

namespace soroprof {

Routine routine_of(const Frame& frame) {
  using enum Routine;
  constexpr std::string_view helpers[] = {"__multi3",  "__muloti4", "__divti3",
                                          "__udivti3", "__modti3",  "__umodti3"};
  constexpr std::pair<std::string_view, Routine> crates[] = {
      {"sha2", hash},           {"sha3", hash},           {"keccak", hash},
      {"tiny_keccak", hash},    {"ethnum", big_number},   {"primitive_types", big_number},
      {"ruint", big_number},    {"ed25519_dalek", curve}, {"curve25519_dalek", curve},
      {"k256", curve},          {"p256", curve},          {"bls12_381", curve},
      {"ark_bls12_381", curve}, {"ark_bn254", curve},     {"ark_ec", curve}};
  if (!frame.is_guest_code()) return none;
  if (frame.name.ends_with("ti3") || frame.name.ends_with("ti4"))
    return std::ranges::count(helpers, frame.bare_name()) > 0 ? wide_arithmetic : none;
  // A library's path starts as "sha2-0.10.9/".
  const std::string& path = frame.file.path;
  if (!path.empty() && !frame.library) return none;
  const std::string crate =
      path.empty() ? frame.name.substr(0, frame.name.find("::"))
                   : replaced(path.substr(0, path.rfind('-', path.find('.'))), "-", "_");
  const auto* known =
      std::ranges::find_if(crates, [&](const auto& it) { return it.first == crate; });
  return known == std::end(crates) ? none : known->second;
}

}  // namespace soroprof
