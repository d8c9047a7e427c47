// Reads a Recording's log: what the host did, step by step, and what it charged in between.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/byte_reader.h"
#include "model/cost_type.h"

namespace soroprof {

// A value in the host's 64-bit form. An object's handle is the host's own, not the guest's.
using Word = std::uint64_t;

constexpr bool is_object(Word word) { return (word & 0xff) >= 64 && (word & 0xff) < 127; }

struct Charge {
  CostType type{};
  std::uint64_t count = 0;
  std::uint64_t cpu = 0;
  std::uint64_t memory = 0;
};

// Numbered as in bridge/hosts/src/log.rs.
enum class StepKind : std::uint8_t {
  entry = 4,  // The host takes the footprint entry `number`.
  entries_done,
  begin,
  auth,  // It takes the auth entry `number`.
  auth_done,
  push,  // A frame starts.
  pop,
  call,  // The host function `number` is called, by a guest or by the host itself.
  return_,
  end,
  finish,
};

struct Step {
  StepKind kind = StepKind::finish;
  std::vector<Charge> charges;  // Made since the step before.
  // Linear memory given back among those charges, and the peak so far if there was any.
  std::uint64_t freed = 0;
  std::uint64_t peak = 0;

  std::uint32_t number = 0;
  std::vector<Word> arguments;
  bool ok = false;
  Word result = 0;  // The error, unless `ok`.

  // For a push.
  std::string_view frame;  // "VM", "SAC", or the type of the transaction's host function.
  std::string_view function;
  ByteView contract;  // An ScVal.
  ByteView wasm_hash;

  [[nodiscard]] std::uint64_t count(CostType type) const {
    const auto found = std::ranges::find(charges, type, &Charge::type);
    return found == charges.end() ? 0 : found->count;
  }
};

struct ObjectContents {
  ByteView bytes;  // For a map, its keys, each followed by a zero byte.
  std::vector<Word> items;
};

class LogReader {
 public:
  explicit LogReader(ByteView log);

  // The step to handle now, and the one after it. Past the log's end, each is a `finish`.
  Step& current() { return steps_[current_]; }
  Step& following() { return steps_[1 - current_]; }
  void advance();

  [[nodiscard]] std::string_view function_name(std::uint32_t number) const;
  // What a guest copied out of the host; null if it was not logged.
  [[nodiscard]] const ObjectContents* object(Word word) const;
  // A storage key or a detail, as an ScVal; empty if it was not logged.
  [[nodiscard]] ByteView value(Word word) const;

 private:
  void read(Step& step);
  void read_fields(Step& step);

  ByteReader reader_;
  std::array<Step, 2> steps_;
  std::size_t current_ = 0;
  std::vector<std::string_view> names_;
  std::vector<std::uint32_t> first_numbers_;
  std::unordered_map<Word, ObjectContents> objects_;
  std::unordered_map<Word, ByteView> values_;
};

}  // namespace soroprof
