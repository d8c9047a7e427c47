// What each of a forecast's transactions paid, with the few calls whose profiles say what for.
//
// A profile takes several times as long as a call. So a call shares that of an earlier one which
// paid rent on the same kinds of key, and whose other fees were the same or a little lower.
#pragma once

#include <map>

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/storage_key.h"

namespace soroprof {

enum class ReceiptId : std::uint32_t {};

// A call to profile.
struct Example {
  std::size_t row = 0;
  CallInput input;
  std::uint64_t work = 0;          // Its fee without rent.
  std::vector<StorageKey> rented;  // The keys that it pays rent on.
};

struct Receipt {
  struct KeyRent {
    std::size_t place = 0;  // Among the example's `rented`.
    std::uint64_t stroops = 0;
  };

  std::size_t row = 0;
  // One that fails would never be sent, so it has no fee and no example. One that only holds the
  // extensions of a call stands beside another, which has the rest.
  enum class Kind : std::uint8_t { call, failure, extensions } kind = Kind::call;
  std::size_t example = 0;
  std::uint64_t work = 0;
  std::uint64_t rent = 0;
  std::uint64_t rent_at_target = 0;  // If the network's state had reached its target size.
  std::vector<KeyRent> keys;

  [[nodiscard]] std::uint64_t fee() const { return work + rent; }
};

// A call that has an example, and where each of its keys is in that.
struct Pricing {
  std::size_t row = 0;
  std::size_t example = 0;
  std::map<Bytes, std::size_t> places;
  Invocation declared;
};

class Receipts {
 public:
  // The call must have succeeded.
  Pricing pricing_of(std::size_t row, const CallInput& input, const Outcome& outcome);
  // `outcome` is that call's, or has less of its rent.
  ReceiptId add_call(const Pricing& call, const Outcome& outcome);
  // Only the rent of those changes, whose keys the call pays rent on too.
  ReceiptId add_extensions(const Pricing& call, std::vector<EntryChange> changes);
  ReceiptId add_failure(std::size_t row);

  const Receipt& operator[](ReceiptId id) const { return receipts_[static_cast<std::size_t>(id)]; }
  [[nodiscard]] const std::vector<Receipt>& all() const { return receipts_; }
  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }

 private:
  struct RentedKind {
    StorageKey pattern;
    // Advice on making an entry does not hold for a call that only grows or extends it.
    bool is_new = false;
    auto operator<=>(const RentedKind&) const = default;
  };

  static Receipt priced(const Pricing& call, const Outcome& outcome);
  ReceiptId add(Receipt receipt);

  std::vector<Receipt> receipts_;
  std::vector<Example> examples_;
  // By the row and the kinds of the rented keys, and then by the fee without rent.
  std::map<std::pair<std::size_t, std::vector<RentedKind>>, std::map<std::uint64_t, std::size_t>>
      alike_;
};

// The same ledger, once the network's state has grown to its target size.
LedgerInfo at_target_size(LedgerInfo ledger, const Settings& settings);

}  // namespace soroprof
