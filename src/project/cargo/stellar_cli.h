// The ways in which versions of `stellar contract build` differ.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace soroprof {

using ContractMeta = std::vector<std::pair<std::string, std::string>>;

class StellarCli {
 public:
  // This builds as the latest version does, but writes no version into the contract's meta.
  StellarCli() = default;
  // "28.1.0", "28.1.0#REVISION", or the first line of `stellar --version`. Throws Error.
  explicit StellarCli(const std::string& version);

  [[nodiscard]] bool optimizes_by_default() const { return number_ >= Number{26, 1, 0}; }
  [[nodiscard]] bool shakes_spec() const { return number_ >= Number{25, 2, 0}; }
  [[nodiscard]] bool needs_overflow_checks() const { return number_ >= Number{25, 0, 0}; }
  [[nodiscard]] bool refuses_rustc(const std::string& version) const;
  // The environment variables by which the SDK knows what is building it.
  [[nodiscard]] std::map<std::string, std::string> variables() const;
  [[nodiscard]] std::vector<std::string> optimizer_options() const;
  // The sections of contract meta that it appends to Cargo's output.
  [[nodiscard]] Bytes meta_sections(const ContractMeta& meta) const;

 private:
  using Number = std::array<std::uint64_t, 3>;

  Number number_{30, 0, 0};
  std::string version_ = "30.0.0";
  std::string cliver_;
};

}  // namespace soroprof
