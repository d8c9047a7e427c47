// What a call used of each limit, and what it paid for. All its text is printable.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/resource.h"
#include "model/storage_key.h"
#include "model/timeline.h"

namespace soroprof {

// Where a figure is from. It was `measured` here, `charged` by the chain or `declared` by the
// transaction. Any other fee is `computed` from a declaration, or `estimated` if there is none.
enum class Basis : std::uint8_t { measured, charged, declared, computed, estimated };
inline constexpr std::array basis_names = {"measured", "charged", "declared", "computed",
                                           "estimated"};
inline const char* name_of(Basis basis) { return basis_names.at(static_cast<std::size_t>(basis)); }

struct Limit {
  Resource resource{};
  std::uint64_t used = 0;
  std::optional<std::uint64_t> declared;
  std::optional<std::uint64_t> allowed;
  Basis basis{};

  [[nodiscard]] double share() const {
    return allowed.value_or(0) == 0 ? 0 : static_cast<double>(used) / static_cast<double>(*allowed);
  }
  [[nodiscard]] bool over_declared() const { return declared && used > *declared; }
  [[nodiscard]] bool over_allowed() const { return allowed && used > *allowed; }
  [[nodiscard]] bool is_broken() const { return over_declared() || over_allowed(); }
  // How near a call is to it. The size of a key is left out unless it is over, since even a short
  // key is a large share of that limit. So is the size of code, which limits only an upload.
  [[nodiscard]] double tightness() const {
    const bool is_left_out =
        resource == Resource::code_bytes || (resource == Resource::key_bytes && !is_broken());
    return is_left_out ? 0 : share();
  }
};

struct FeePart {
  std::string name;
  std::uint64_t stroops = 0;
};

struct FeeRange {
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  bool operator==(const FeeRange&) const = default;
};

struct ResourceFee {
  std::uint64_t non_refundable = 0;
  std::uint64_t refundable = 0;
  std::uint64_t rent = 0;  // A part of `refundable`.
  Basis basis{};
  std::vector<FeePart> parts;  // They sum to the total. Empty if only the chain's totals are known.
  std::optional<FeeRange> range;  // What the total can be, if TTLs were assumed.

  [[nodiscard]] std::uint64_t total() const { return non_refundable + refundable; }
};

// What the account paid for a transaction that the chain applied.
struct Payment {
  std::uint64_t total = 0;
  std::uint64_t inclusion = 0;  // The part of `total` that is not the resource fee.
  std::uint64_t refund = 0;     // Of the resource fee that it declared. It is not in `total`.
};

// One key of the footprint. Its fees are rounded down.
struct KeyRecord {
  StorageKey key;
  bool writable = false;
  bool unused = false;  // The call has been run without it, and did the same.
  bool ttl_assumed = false;
  bool restored = false;  // It was archived, and the call pays to bring it back.
  // Each is empty where there was no entry, or the call failed before there could be one.
  std::optional<std::uint32_t> size_before;
  std::optional<std::uint32_t> size_after;
  std::optional<std::uint32_t> live_until_before;
  std::optional<std::uint32_t> live_until_after;
  std::uint64_t read_fee = 0;
  std::uint64_t write_fee = 0;
  std::uint64_t rent = 0;

  [[nodiscard]] std::uint64_t fee() const { return read_fee + write_fee + rent; }
};

// An event that was not rolled back.
struct EventRecord {
  Position position;
  std::uint64_t stroops = 0;
};

struct Bill {
  std::vector<Limit> limits;
  std::optional<ResourceFee> fee;
  std::optional<Payment> payment;
  std::vector<KeyRecord> keys;
  std::vector<EventRecord> events;

  // The rest of the fee, rounded down.
  std::uint64_t fee_per_10k_instructions = 0;
  std::uint64_t paid_instructions = 0;
  std::uint64_t transaction_fee = 0;  // For its size, in bandwidth and in history.
  std::uint64_t result_fee = 0;
  std::vector<FeePart> over_declared;

  // The network's limit that the call came nearest to. Null if there is none.
  [[nodiscard]] const Limit* tightest_limit() const {
    const auto tightest = std::ranges::max_element(limits, {}, &Limit::tightness);
    return tightest == limits.end() || tightest->tightness() == 0 ? nullptr : &*tightest;
  }
  // Null if it has none.
  [[nodiscard]] const Limit* limit(Resource resource) const {
    const auto found = std::ranges::find(limits, resource, &Limit::resource);
    return found == limits.end() ? nullptr : &*found;
  }
  [[nodiscard]] std::uint64_t stroops_for(std::uint64_t cpu) const {
    return cpu / 10'000 * fee_per_10k_instructions +
           cpu % 10'000 * fee_per_10k_instructions / 10'000;
  }
};

}  // namespace soroprof
