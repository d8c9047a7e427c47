// Arguments to try on a host function, chosen by how the host describes each parameter.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "engine/host/host_info.h"

namespace soroprof::test {

// What the calling contract has in its memory: two (pointer, length) pairs, the keys `a` and `b`
// that they point to, and two values.
inline constexpr std::uint32_t keys_position = 0;
inline constexpr std::uint32_t text_position = 32;
inline constexpr std::uint32_t values_position = 64;

class HostArguments {
 public:
  // `other` is a contract with the code `wasm`, which has a function `f` of no arguments. `self`
  // keeps that code's hash under the executable tag `v1`, and something under the key `a`.
  HostArguments(const std::string& self, const std::string& other, const std::string& account,
                const Bytes& wasm, std::uint32_t protocol);

  // ScVals. A parameter that is a plain number is given as a u32.
  [[nodiscard]] const std::vector<Bytes>& candidates(const HostParameter& parameter) const;

 private:
  std::map<std::string, std::vector<Bytes>> pools_;  // By "name:type", or by type alone.
};

}  // namespace soroprof::test
