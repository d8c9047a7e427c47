// The four parts of a bill, in stroops.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace soroprof {

struct Charges {
  std::uint64_t deploy = 0;  // Uploads, deployments and set-up calls, with their rent.
  std::uint64_t calls = 0;   // Without their rent.
  std::uint64_t rent = 0;    // That the calls pay.
  std::uint64_t upkeep = 0;  // The extensions that no call makes.

  [[nodiscard]] std::uint64_t total() const { return deploy + calls + rent + upkeep; }
  bool operator==(const Charges&) const = default;
};

using BillPart = std::uint64_t Charges::*;

struct NamedCharge {
  const char* name;
  BillPart of;
};
inline constexpr std::array<NamedCharge, 4> all_charges = {{{"deploy", &Charges::deploy},
                                                            {"calls", &Charges::calls},
                                                            {"rent", &Charges::rent},
                                                            {"upkeep", &Charges::upkeep}}};

struct ChargeRow : Charges {
  std::string name;  // Printable. It is empty for what has no key, or no line.
};

}  // namespace soroprof
