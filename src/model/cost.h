// What something cost, as the host meters it.
#pragma once

#include <cstdint>

namespace soroprof {

struct Cost {
  std::uint64_t cpu = 0;  // Metered instructions, not those that a processor ran.
  // Bytes that count towards the memory figure. From protocol 28 that is a peak, and these are the
  // bytes held at that moment; before, they are the same as `allocated`.
  std::uint64_t memory = 0;
  std::uint64_t allocated = 0;  // Bytes ever charged.
  std::uint64_t fee = 0;        // In stroops. Only a Profile has these: see add_fee_frames.

  // The two figures that the network reports and limits.
  [[nodiscard]] Cost figures() const { return {cpu, memory}; }

  Cost& operator+=(const Cost& other) {
    cpu += other.cpu;
    memory += other.memory;
    allocated += other.allocated;
    fee += other.fee;
    return *this;
  }
  bool operator==(const Cost&) const = default;
};

// Guest code is paid for a region at a time, so code that a branch skips is billed but not run.
struct Fuel {
  std::uint64_t billed = 0;
  std::uint64_t executed = 0;

  Fuel& operator+=(const Fuel& other) {
    billed += other.billed;
    executed += other.executed;
    return *this;
  }
  bool operator==(const Fuel&) const = default;
};

}  // namespace soroprof
